-- One row for each row of a bank statement. `amount` is negative when money left the account.
CREATE TABLE bank_rows (
    document_id VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    booking_date DATE NOT NULL,
    description VARCHAR NOT NULL,
    amount DECIMAL(18, 3) NOT NULL,
    page INTEGER,
    is_balanced BOOLEAN NOT NULL
);

-- One row for each bank statement whose rows were copied, with its revision at that time.
CREATE TABLE copied_statements (document_id VARCHAR NOT NULL, revision INTEGER NOT NULL);

-- Payments match invoices of the same amount, so amounts are split into buckets that are matched one by one.
CREATE MACRO amount_bucket(amount) AS ((abs(amount) * 1000)::HUGEINT % 16381)::INTEGER;

-- One row for each bucket that was matched, with a digest of the invoices and payments that it then held.
CREATE TABLE matched_buckets (bucket INTEGER NOT NULL, digest UBIGINT NOT NULL);

-- One row for each invoice and each payment that may be for it. `position` is null for a receipt.
-- `bucket` is null when the amounts differ.
CREATE TABLE payment_links (
    document_id VARCHAR NOT NULL,
    payment_id VARCHAR NOT NULL,
    position INTEGER,
    is_certain BOOLEAN NOT NULL,
    basis VARCHAR NOT NULL,
    bucket INTEGER
);

-- One row for each receipt of an invoice that the archive holds too.
CREATE TABLE invoice_receipts (document_id VARCHAR NOT NULL);

-- One row for each invoice that a credit note cancels in full.
CREATE TABLE cancellations (document_id VARCHAR NOT NULL);

-- One row for each date to act by, as of the last time that the asset `deadlines` ran.
CREATE TABLE deadlines (document_id VARCHAR NOT NULL, kind VARCHAR NOT NULL, date DATE NOT NULL, as_of DATE NOT NULL);

-- One row for each document, as totals see it. `left_out` says why a total must pass over it.
CREATE VIEW entries AS
SELECT
    * EXCLUDE (document_id) REPLACE (
        if(subtype = 'credit_note', -abs(amount), amount) AS amount,
        if(subtype = 'credit_note', -abs(net), net) AS net,
        if(subtype = 'credit_note', -abs(tax), tax) AS tax,
        coalesce(currency, 'XXX') AS currency,
        coalesce(paid, CASE WHEN document_type = 'receipt' THEN true END) AS paid
    ),
    CASE
        WHEN document_type NOT IN ('invoice', 'receipt', 'utility_bill') THEN NULL
        WHEN is_outgoing THEN 'income'
        ELSE 'spending'
    END AS side,
    CASE
        WHEN duplicate_of IS NOT NULL THEN 'duplicate'
        WHEN subtype = 'reminder' THEN 'reminder'
        WHEN document_id IS NOT NULL THEN 'payment_receipt'
    END AS left_out
FROM (
    SELECT *, coalesce(net_amount, amount - tax_amount) AS net, coalesce(tax_amount, amount - net_amount) AS tax
    FROM all_documents
)
LEFT JOIN invoice_receipts ON document_id = id;

-- The views below are stable: see docs/bookkeeping.md.

-- One row for each purchase, sale and credit note, each once.
CREATE VIEW bookings AS
SELECT
    id, side, issue_date, due_date, correspondent_name, document_type, subtype, reference_number, amount,
    net AS net_amount, tax AS tax_amount, currency, paid, tags, review_reasons
FROM entries
WHERE status = 'archived' AND superseded_by IS NULL AND side IS NOT NULL AND left_out IS NULL;

-- One row for each month, correspondent, type and currency with bookings.
CREATE VIEW monthly_totals AS
SELECT
    side, date_trunc('month', issue_date)::DATE AS month, correspondent_name, document_type, currency,
    count(*) AS count, sum(amount) AS amount
FROM bookings
WHERE amount IS NOT NULL
GROUP BY ALL;

-- One row for each bank transaction. Where statements overlap, it is listed under one of them.
CREATE VIEW bank_transactions AS
SELECT * EXCLUDE (occurrence)
FROM (
    SELECT
        bank_rows.*,
        currency,
        row_number() OVER (
            PARTITION BY document_id, booking_date, description, bank_rows.amount ORDER BY position
        ) AS occurrence
    FROM bank_rows JOIN documents ON id = document_id
    WHERE document_type = 'bank_statement' AND duplicate_of IS NULL
)
QUALIFY row_number() OVER (
    PARTITION BY booking_date, description, amount, currency, occurrence ORDER BY NOT is_balanced, document_id
) = 1;

-- One row for each invoice and each bank transaction or receipt that pays it, or may do so.
CREATE VIEW payment_matches AS
SELECT
    links.document_id AS invoice_id,
    payment_id,
    links.position,
    coalesce(booking_date, payment.issue_date) AS payment_date,
    coalesce(description, payment.title) AS description,
    abs(coalesce(bank_rows.amount, payment.amount)) AS amount,
    payment.currency,
    is_certain,
    basis
FROM payment_links AS links
JOIN records AS payment ON payment.document_id = payment_id
LEFT JOIN bank_rows ON bank_rows.document_id = payment_id AND bank_rows.position = links.position;

-- One row for each line item of an invoice, receipt or bill.
CREATE VIEW line_items AS
SELECT id AS document_id, currency, unnest(items, recursive := true)
FROM (
    SELECT id, currency, from_json(
        record -> '$.metadata.intelligence.extraction.line_items',
        '[{"description": "VARCHAR", "quantity": "DECIMAL(18, 4)", "unit_price": "DECIMAL(18, 4)",
           "amount": "DECIMAL(18, 3)", "tax_rate": "DECIMAL(6, 3)"}]'
    ) AS items
    FROM all_documents WHERE status = 'archived' AND superseded_by IS NULL
);

-- One row for each tax rate of an invoice, receipt or bill.
CREATE VIEW tax_lines AS
SELECT id AS document_id, currency, unnest(lines, recursive := true)
FROM (
    SELECT id, currency, from_json(
        record -> '$.metadata.intelligence.extraction.tax_lines',
        '[{"rate": "DECIMAL(6, 3)", "net_amount": "DECIMAL(18, 3)", "tax_amount": "DECIMAL(18, 3)"}]'
    ) AS lines
    FROM all_documents WHERE status = 'archived' AND superseded_by IS NULL
);

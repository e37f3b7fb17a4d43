-- DuckDB keeps a product of decimals at 18 digits unless a factor is wider.
CREATE OR REPLACE MACRO amount_bucket(amount) AS ((abs(amount::DECIMAL(30, 3)) * 1000)::HUGEINT % 16381)::INTEGER;

-- Format 1 took amounts of more than 12 digits. They leave the totals now, and the next ingest says what was wrong.
UPDATE records SET
    amount = NULL,
    record = json_merge_patch(record, '{"amount": null}'),
    review_reasons = list_distinct(list_append(review_reasons, 'invalid_value'))
WHERE abs(amount) >= 1e12;

UPDATE records SET
    net_amount = NULL,
    record = json_merge_patch(record, '{"net_amount": null}'),
    review_reasons = list_distinct(list_append(review_reasons, 'invalid_value'))
WHERE abs(net_amount) >= 1e12;

UPDATE records SET
    tax_amount = NULL,
    record = json_merge_patch(record, '{"tax_amount": null}'),
    review_reasons = list_distinct(list_append(review_reasons, 'invalid_value'))
WHERE abs(tax_amount) >= 1e12;

DELETE FROM bank_rows WHERE abs(amount) >= 1e12;

-- One row for each path that was ever ingested, as it was when last read.
CREATE TABLE sources (path VARCHAR PRIMARY KEY, signature VARCHAR NOT NULL, content_id VARCHAR NOT NULL);

-- One row for each name under which a document arrived. `mail_id` is set for an attachment.
CREATE TABLE document_paths (document_id VARCHAR NOT NULL, path VARCHAR NOT NULL, mail_id VARCHAR);

-- One row for each document whose path came to hold other bytes. `is_version` is null until both are read.
CREATE TABLE replacements (
    document_id VARCHAR NOT NULL,
    replaced_by VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    is_version BOOLEAN
);

-- Work goes through documents in the order of arrival, so DuckDB finds a batch by its range of numbers.
CREATE SEQUENCE arrival_numbers;

-- One row for each document: the stamp under which each stage last ran, or null when it is still to run.
-- Every change raises `revision`, so that work begun before the change is not stored.
CREATE TABLE progress (
    document_id VARCHAR PRIMARY KEY,
    number BIGINT NOT NULL DEFAULT nextval('arrival_numbers'),
    ingested_at TIMESTAMP NOT NULL,
    size BIGINT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    parsed_documents VARCHAR,
    routed_types VARCHAR,
    document_summaries VARCHAR,
    extracted_fields VARCHAR,
    resolved_correspondents VARCHAR,
    tags VARCHAR,
    validated_records VARCHAR,
    comparison VARCHAR,
    payment_matches VARCHAR,
    search_index VARCHAR
);

-- One row for each document and stage. It has no key: each checkpoint would rewrite the whole of an index on hashes.
CREATE TABLE stage_results (
    number BIGINT NOT NULL,
    document_id VARCHAR NOT NULL,
    stage VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    milliseconds DOUBLE NOT NULL,
    result VARCHAR USING COMPRESSION uncompressed
);

-- One row for each finished or quarantined document: its record, and the values that queries need as columns.
-- Rows are replaced, never updated: DuckDB would rewrite the whole `record` column.
CREATE TABLE records (
    document_id VARCHAR PRIMARY KEY,
    status VARCHAR NOT NULL,
    error VARCHAR,
    media_type VARCHAR,
    page_count INTEGER,
    language VARCHAR,
    document_type VARCHAR,
    subtype VARCHAR,
    title VARCHAR,
    summary VARCHAR,
    issue_date DATE,
    due_date DATE,
    expiry_date DATE,
    amount DECIMAL(18, 3),
    net_amount DECIMAL(18, 3),
    tax_amount DECIMAL(18, 3),
    currency VARCHAR,
    reference_number VARCHAR,
    holder_name VARCHAR,
    issuing_authority VARCHAR,
    correspondent_name VARCHAR,
    parties VARCHAR[] NOT NULL,
    tags VARCHAR[] NOT NULL,
    confidence DOUBLE,
    review_reasons VARCHAR[] NOT NULL,
    is_outgoing BOOLEAN NOT NULL,
    is_marked_paid BOOLEAN NOT NULL,
    has_terms BOOLEAN NOT NULL,
    cited_references VARCHAR[] NOT NULL,
    value_key VARCHAR,
    reference_key VARCHAR,
    clock_time VARCHAR,
    text_digest UINTEGER,
    text_sketch UINTEGER[] NOT NULL,
    -- DuckDB compresses thousands of rows together, which makes fetching fifty of them ten times slower.
    record VARCHAR NOT NULL USING COMPRESSION uncompressed
);

-- One row for each document that repeats another.
CREATE TABLE duplicates (document_id VARCHAR NOT NULL, duplicate_of VARCHAR NOT NULL, is_certain BOOLEAN NOT NULL);

-- One row for each invoice or bill whose paid state the archive's other documents show.
CREATE TABLE paid_states (document_id VARCHAR NOT NULL, paid BOOLEAN NOT NULL);

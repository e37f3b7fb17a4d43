-- Progress is kept in rows, by document and step, so that a new step needs no new column.

-- One row for each time that a step became due for a document, with the document's revision at that time.
CREATE TABLE pending (number BIGINT NOT NULL, step VARCHAR NOT NULL, revision INTEGER NOT NULL);

-- One row for each step that the archive knows. For one that spans documents, the stamp under which it last began.
CREATE TABLE steps (step VARCHAR NOT NULL, stamp VARCHAR NOT NULL);

-- One row for each step that an upload, an edit or a removal ran, until the step's asset has reported it to Dagster.
CREATE TABLE unreported_changes (
    step VARCHAR NOT NULL,
    month TIMESTAMP NOT NULL,
    cause VARCHAR NOT NULL,
    document_count INTEGER NOT NULL
);

CREATE TEMP TABLE old_stamps AS
SELECT number, revision, step, stamp FROM progress UNPIVOT INCLUDE NULLS (stamp FOR step IN (
    parsed_documents, routed_types, document_summaries, extracted_fields, resolved_correspondents, tags,
    validated_records, comparison, payment_matches, search_index
));

INSERT INTO steps SELECT unnest([
    'parsed_documents', 'routed_types', 'document_summaries', 'extracted_fields', 'owner_names',
    'resolved_correspondents', 'correspondents', 'tags', 'validated_records', 'document_versions', 'duplicates',
    'payment_matches', 'search_index'
]), 'format 1' WHERE EXISTS (FROM progress);

-- A quarantined document had no stamps after the step that failed, and is not unfinished for that.
INSERT INTO pending
SELECT number, unnest(if(step = 'comparison', ['document_versions', 'duplicates'], [step])), revision
FROM old_stamps
WHERE stamp IS NULL AND (
    step IN ('comparison', 'payment_matches', 'search_index')
    OR number NOT IN (SELECT number FROM old_stamps WHERE ends_with(stamp, '!'))
);

-- One row for each document and each step that works on it alone. The stamp says what made the result.
-- It has no key: each checkpoint would rewrite the whole of an index on hashes.
CREATE TABLE step_results (
    number BIGINT NOT NULL,
    document_id VARCHAR NOT NULL,
    step VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    stamp VARCHAR NOT NULL,
    outcome VARCHAR,
    digest UINTEGER,
    milliseconds DOUBLE NOT NULL,
    result VARCHAR USING COMPRESSION uncompressed
);
INSERT INTO step_results BY NAME
SELECT results.* RENAME (stage AS step), stamp
FROM stage_results AS results JOIN old_stamps ON old_stamps.number = results.number AND old_stamps.step = stage
WHERE stamp IS NOT NULL
ORDER BY results.number;
DROP TABLE stage_results;
DROP TABLE old_stamps;

ALTER TABLE progress DROP COLUMN parsed_documents;
ALTER TABLE progress DROP COLUMN routed_types;
ALTER TABLE progress DROP COLUMN document_summaries;
ALTER TABLE progress DROP COLUMN extracted_fields;
ALTER TABLE progress DROP COLUMN resolved_correspondents;
ALTER TABLE progress DROP COLUMN tags;
ALTER TABLE progress DROP COLUMN validated_records;
ALTER TABLE progress DROP COLUMN comparison;
ALTER TABLE progress DROP COLUMN payment_matches;
ALTER TABLE progress DROP COLUMN search_index;

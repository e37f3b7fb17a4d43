-- One row for each pair of documents whose texts were compared, until either changes. `document_id` is the lesser id.
CREATE TABLE likenesses (document_id VARCHAR NOT NULL, other_id VARCHAR NOT NULL, likeness TINYINT NOT NULL);

-- False for a document that resembles another but is more likely a purchase of its own.
ALTER TABLE duplicates ADD COLUMN counts_once BOOLEAN DEFAULT true;

-- One row for each document, with what other documents and people's decisions add to its record.
-- `resembles` is the other document of a pair that a person is asked about.
CREATE OR REPLACE VIEW all_documents AS
SELECT
    records.document_id AS id,
    records.* EXCLUDE (document_id) REPLACE (
        CASE WHEN NOT duplicates.is_certain AND set_duplicate.field IS NULL
            THEN list_append(records.review_reasons, 'possible_duplicate')
            ELSE records.review_reasons
        END AS review_reasons
    ),
    CASE
        WHEN set_duplicate.field IS NOT NULL THEN set_duplicate.value
        WHEN duplicates.counts_once THEN duplicates.duplicate_of
    END AS duplicate_of,
    CASE WHEN NOT duplicates.is_certain AND set_duplicate.field IS NULL THEN duplicates.duplicate_of END AS resembles,
    versions.replaced_by AS superseded_by,
    CASE WHEN set_paid.field IS NULL THEN paid_states.paid ELSE set_paid.value = 'true' END AS paid
FROM records
LEFT JOIN duplicates ON duplicates.document_id = records.document_id
LEFT JOIN paid_states ON paid_states.document_id = records.document_id
LEFT JOIN (FROM overrides WHERE field = 'duplicate_of') AS set_duplicate
    ON set_duplicate.document_id = records.document_id
LEFT JOIN (FROM overrides WHERE field = 'paid') AS set_paid ON set_paid.document_id = records.document_id
LEFT JOIN (
    SELECT document_id, min(replaced_by) AS replaced_by FROM replacements WHERE is_version GROUP BY ALL
) AS versions ON versions.document_id = records.document_id;

-- One row for each document, with what other documents and people's decisions add to its record.
CREATE VIEW all_documents AS
SELECT
    records.document_id AS id,
    records.* EXCLUDE (document_id) REPLACE (
        CASE WHEN NOT duplicates.is_certain AND set_duplicate.field IS NULL
            THEN list_append(records.review_reasons, 'possible_duplicate')
            ELSE records.review_reasons
        END AS review_reasons
    ),
    CASE WHEN set_duplicate.field IS NULL THEN duplicates.duplicate_of ELSE set_duplicate.value END AS duplicate_of,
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

-- One row for each readable document in its latest version.
CREATE VIEW documents AS
SELECT * EXCLUDE (
    status, error, superseded_by, is_marked_paid, has_terms, cited_references, value_key, reference_key,
    clock_time, text_digest, text_sketch, record
)
FROM all_documents
WHERE status = 'archived' AND superseded_by IS NULL;

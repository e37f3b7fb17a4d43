-- What people decided. No stage writes these tables.

-- One row for each value that a person set; a null `value` means "there is none".
CREATE TABLE overrides (document_id VARCHAR NOT NULL, field VARCHAR NOT NULL, value VARCHAR);

-- One row for each change that a person made to a document.
CREATE TABLE edits (
    document_id VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    edited_at TIMESTAMP NOT NULL,
    field VARCHAR NOT NULL,
    action VARCHAR NOT NULL,
    old_value VARCHAR,
    new_value VARCHAR,
    was_overridden BOOLEAN NOT NULL,
    is_undone BOOLEAN NOT NULL DEFAULT false
);

-- One row for each name key that a person gave to a correspondent. `document_id` is the correction that taught it.
CREATE TABLE aliases (name_key VARCHAR NOT NULL, name VARCHAR NOT NULL, document_id VARCHAR);

-- One row for each document that a person removed, so that it does not come back.
CREATE TABLE removed (content_id VARCHAR PRIMARY KEY, is_purged BOOLEAN NOT NULL DEFAULT false);

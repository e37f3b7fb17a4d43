-- One row for each extracted document: who it is from and to, as printed.
CREATE TABLE addressings (
    document_id VARCHAR NOT NULL,
    issuer_names VARCHAR[] NOT NULL,
    issuer_key VARCHAR,
    holder_name VARCHAR,
    holder_key VARCHAR
);

-- One row for each name of the owner that correspondents were last resolved with.
CREATE TABLE owner_names (name VARCHAR NOT NULL, is_inferred BOOLEAN NOT NULL);

-- One row for each resolved document: the other party as printed, and the day order that it proves or needs.
CREATE TABLE mentions (
    document_id VARCHAR NOT NULL,
    name VARCHAR,
    name_key VARCHAR,
    identifiers VARCHAR[] NOT NULL,
    day_order VARCHAR,
    needs_day_order BOOLEAN NOT NULL,
    is_outgoing BOOLEAN NOT NULL
);

-- One row for each name key and each block in which similar names are looked for.
CREATE TABLE name_blocks (block VARCHAR NOT NULL, name_key VARCHAR NOT NULL);

-- One row for each pair of similar name keys, the lesser first.
CREATE TABLE name_links (name_key VARCHAR NOT NULL, other_key VARCHAR NOT NULL, relation VARCHAR NOT NULL);

-- One row for each name key: the correspondent that it stands for.
CREATE TABLE identities (
    name_key VARCHAR PRIMARY KEY,
    name VARCHAR NOT NULL,
    strategy VARCHAR NOT NULL,
    candidates VARCHAR[] NOT NULL,
    day_order VARCHAR
);

-- One row for each name key whose mentions changed since identities were last settled.
CREATE TABLE unsettled_names (name_key VARCHAR NOT NULL);

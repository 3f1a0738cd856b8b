-- SQLite and PostgreSQL both run this as it stands.

-- +goose Up

-- Which entries of a log have which term. The rows follow from the entries, and are written again if
-- the table is emptied. A term is a hash that covers its log's id.
CREATE TABLE terms (
    term  BYTEA NOT NULL,
    entry BIGINT NOT NULL,
    PRIMARY KEY (term, entry)
);

-- SQLite and PostgreSQL both run this as it stands.

-- +goose Up

-- Which entries of a log have which term. The rows follow from the entries, and are written again if
-- the table is emptied while no process has the store open.
-- A term is a hash that covers its log's id.
CREATE TABLE terms (
    term  BYTEA NOT NULL,
    entry BIGINT NOT NULL,
    PRIMARY KEY (term, entry)
);

-- A page of a listing reads only its own rows: each way of seeing a log has an index in the listing's
-- order. A grant on a log repeats the log's created_at for that.
CREATE INDEX logs_by_age ON logs (created_at, id);
CREATE INDEX logs_by_owner ON logs (owner, created_at, id);
CREATE INDEX logs_by_request ON logs (request_id, kind, created_at, id);
DROP INDEX logs_by_suite_owner;
CREATE INDEX logs_by_suite_owner ON logs (suite_owner, held_out, created_at, id);
ALTER TABLE grants ADD COLUMN log_created_at BIGINT NOT NULL DEFAULT 0;
UPDATE grants SET log_created_at = COALESCE((SELECT created_at FROM logs WHERE id = grants.resource), 0) WHERE kind = 'log';
DROP INDEX grants_by_principal;
CREATE INDEX grants_by_principal ON grants (principal, kind, log_created_at, resource);

-- The repetitions of each run under a grant to answer a suite. Zero means one.
ALTER TABLE grants ADD COLUMN repetitions BIGINT NOT NULL DEFAULT 0;

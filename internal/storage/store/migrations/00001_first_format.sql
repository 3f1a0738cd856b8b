-- SQLite and PostgreSQL both run this as it stands. Flags are integers and times are microseconds
-- since 1970, so that a row can be copied from either to the other.

-- +goose Up
CREATE TABLE log_identity (
    id       BIGINT PRIMARY KEY CHECK (id = 1),
    log_name TEXT NOT NULL,
    moved_to TEXT NOT NULL
);

CREATE TABLE public_keys (
    ordinal    BIGINT PRIMARY KEY,
    public_key TEXT NOT NULL UNIQUE,
    added_at   BIGINT NOT NULL
);

CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    sha256     BYTEA NOT NULL UNIQUE,
    principal  TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL
);

CREATE TABLE suites (
    owner  TEXT NOT NULL,
    digest TEXT NOT NULL,
    trials BIGINT NOT NULL,
    cases  BIGINT NOT NULL,
    bytes  BIGINT NOT NULL,
    PRIMARY KEY (owner, digest)
);

CREATE TABLE suite_chunks (
    owner   TEXT NOT NULL,
    digest  TEXT NOT NULL,
    ordinal BIGINT NOT NULL,
    chunk   BYTEA NOT NULL,
    PRIMARY KEY (owner, digest, ordinal)
);

-- A grant's resource is a log's id, or a suite's digest.
CREATE TABLE grants (
    owner     TEXT NOT NULL,
    kind      TEXT NOT NULL,
    resource  TEXT NOT NULL,
    principal TEXT NOT NULL,
    access    BIGINT NOT NULL,
    max_runs  BIGINT NOT NULL,
    PRIMARY KEY (owner, kind, resource, principal)
);
CREATE INDEX grants_by_principal ON grants (principal, kind);

CREATE TABLE logs (
    id             TEXT PRIMARY KEY,
    kind           TEXT NOT NULL,
    owner          TEXT NOT NULL,
    request_id     TEXT NOT NULL,
    request_digest BYTEA NOT NULL,
    origin         TEXT NOT NULL,
    created_at     BIGINT NOT NULL,
    imported       BIGINT NOT NULL,
    suite_owner    TEXT NOT NULL,
    suite_digest   TEXT NOT NULL,
    ordinal        BIGINT,
    held_out       BIGINT NOT NULL,
    first_leaf     BYTEA NOT NULL,
    UNIQUE (owner, kind, imported, request_id),
    UNIQUE (owner, suite_digest, ordinal)
);
CREATE INDEX logs_by_suite_owner ON logs (suite_owner, held_out);

-- The one row that each append changes, and on which concurrent appends are ordered.
CREATE TABLE heads (
    log_id     TEXT PRIMARY KEY,
    size       BIGINT NOT NULL,
    frontier   BYTEA NOT NULL,
    checkpoint TEXT NOT NULL,
    sealed     BIGINT NOT NULL,
    frozen     BIGINT NOT NULL,
    bytes      BIGINT NOT NULL,
    provenance BYTEA NOT NULL
);

-- Consecutive entries. The small columns come first, since SQLite reads a row from its start.
CREATE TABLE segments (
    log_id      TEXT NOT NULL,
    first_index BIGINT NOT NULL,
    entries     BIGINT NOT NULL,
    checkpoint  TEXT NOT NULL,
    frontier    BYTEA NOT NULL,
    hashes      BYTEA NOT NULL,
    marks       BYTEA NOT NULL,
    leaves      BYTEA NOT NULL,
    texts       BYTEA NOT NULL,
    PRIMARY KEY (log_id, first_index)
);

-- One schema for SQLite and PostgreSQL; Dialect fills in the placeholders.
-- Times are milliseconds since the epoch, except "modified", a source's time in nanoseconds.

-- One row. The spool's folder is named after it, so that a spool is never swept against another database.
CREATE TABLE store (
    identity TEXT NOT NULL
);
INSERT INTO store VALUES (${random_name});

CREATE TABLE remotes (
    id           ${serial},
    name         TEXT NOT NULL UNIQUE,
    max_parallel INTEGER,
    held_until   BIGINT NOT NULL DEFAULT 0,
    hold_reason  TEXT NOT NULL DEFAULT ''
);

-- The counts change in the transaction that changes the files, so reading them never touches a file's row.
CREATE TABLE jobs (
    number          ${serial},
    id              ${bytewise_text} NOT NULL UNIQUE,
    shared_lane     BIGINT,                          -- minus its remote's id; else its lane is its number
    remote          TEXT NOT NULL,
    prefix          TEXT NOT NULL,                   -- empty, or a path that ends in a slash
    source          TEXT,
    include_globs   TEXT NOT NULL,                   -- JSON
    exclude_globs   TEXT NOT NULL,                   -- JSON
    skip            TEXT NOT NULL,
    notify          TEXT,
    idempotency_key TEXT,
    fingerprint     TEXT,
    max_parallel    INTEGER,
    weight          INTEGER NOT NULL,
    state           TEXT NOT NULL DEFAULT 'running',
    cancelling      BOOLEAN NOT NULL DEFAULT FALSE,
    steering        BIGINT NOT NULL DEFAULT 0,       -- the version of the four columns above
    done_adding     BOOLEAN NOT NULL,
    scanning        BOOLEAN NOT NULL,
    scan_lease      BIGINT,
    scan_failure    TEXT,
    reason          TEXT,
    created_at      BIGINT NOT NULL,
    finished_at     BIGINT,
    forgotten       BOOLEAN NOT NULL DEFAULT FALSE,
    queued          BIGINT NOT NULL DEFAULT 0,
    done            BIGINT NOT NULL DEFAULT 0,
    skipped         BIGINT NOT NULL DEFAULT 0,
    failed          BIGINT NOT NULL DEFAULT 0,
    cancelled       BIGINT NOT NULL DEFAULT 0,
    bytes_total     BIGINT NOT NULL DEFAULT 0,
    bytes_done      BIGINT NOT NULL DEFAULT 0,
    bytes_skipped   BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX jobs_by_idempotency_key ON jobs (idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_finished ON jobs (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX jobs_scanning ON jobs (number) WHERE scanning;
CREATE INDEX jobs_cancelling ON jobs (number) WHERE cancelling;
CREATE INDEX jobs_forgotten ON jobs (number) WHERE forgotten;

-- A file with neither a source nor a body is at its key below its job's source.
CREATE TABLE files (
    id              ${serial},
    job             BIGINT NOT NULL,
    lane            BIGINT NOT NULL,
    key             ${bytewise_text} NOT NULL,
    state           TEXT NOT NULL,
    sendable        BOOLEAN NOT NULL,                -- false for a link or a fault that a scan only reports
    size            BIGINT NOT NULL,
    modified        BIGINT NOT NULL,
    source          TEXT,
    body            TEXT,                            -- its name in the spool
    holder          TEXT,                            -- the node whose spool that is
    body_path       TEXT,                            -- where the body goes, as a location
    content_type    TEXT,
    sha256          TEXT,
    attempts        INTEGER NOT NULL DEFAULT 0,
    next_attempt_at BIGINT NOT NULL DEFAULT 0,       -- 0 unless it waits for a retry
    added_at        BIGINT NOT NULL,                 -- when it was added, or last retried by hand
    queued_at       BIGINT NOT NULL,                 -- when it last went to the back of its lane
    delivered_at    BIGINT,
    reason          TEXT
);
CREATE UNIQUE INDEX files_by_key ON files (job, key);
CREATE INDEX files_queued ON files (lane, next_attempt_at, queued_at, id) WHERE state = 'queued';
CREATE INDEX files_failed ON files (job, key) WHERE state = 'failed';
CREATE INDEX files_by_body ON files (body) WHERE body IS NOT NULL;
CREATE INDEX files_by_body_path ON files (body_path, state, id) WHERE body_path IS NOT NULL;

CREATE TABLE leases (
    id         ${serial},
    holder     TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    activity   TEXT NOT NULL                         -- JSON
);

-- The slots of a scope, summed over live leases, never pass its limit.
CREATE TABLE shares (
    lease  BIGINT NOT NULL,
    scope  TEXT NOT NULL,
    wanted INTEGER NOT NULL,
    slots  INTEGER NOT NULL,
    PRIMARY KEY (lease, scope)
);

-- A target is a remote's address and a path. That it is unique keeps two transfers to one path apart.
CREATE TABLE claims (
    token  ${serial},
    target ${bytewise_text} NOT NULL UNIQUE,
    file   BIGINT NOT NULL,
    lease  BIGINT NOT NULL,
    ticket BIGINT NOT NULL
);

-- Outlives the jobs. A row is read only by the holder of its target's claim, and is deleted when a claim that may have
-- written to the target ends in any other way than done.
CREATE TABLE delivered (
    target   ${bytewise_text} NOT NULL PRIMARY KEY,
    size     BIGINT NOT NULL,
    modified BIGINT NOT NULL,
    sha256   TEXT NOT NULL
) ${clustered};

CREATE TABLE uploads (
    file      BIGINT NOT NULL PRIMARY KEY,
    upload_id TEXT NOT NULL,
    part_size BIGINT NOT NULL,
    version   TEXT NOT NULL
);

CREATE TABLE parts (
    file   BIGINT NOT NULL,
    number INTEGER NOT NULL,
    etag   TEXT NOT NULL,
    PRIMARY KEY (file, number)
) ${clustered};

CREATE TABLE outbox (
    id              ${serial},
    remote          TEXT NOT NULL,
    path            TEXT NOT NULL,
    kind            TEXT NOT NULL,                   -- webhook or abort
    reference       TEXT NOT NULL,                   -- the event's or the upload's id
    payload         TEXT,
    attempts        INTEGER NOT NULL DEFAULT 0,
    next_attempt_at BIGINT NOT NULL DEFAULT 0,
    lease           BIGINT
);
CREATE INDEX outbox_by_remote ON outbox (remote, next_attempt_at);

-- Bodies that their holder may now delete.
CREATE TABLE discards (
    holder TEXT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (holder, body)
) ${clustered};

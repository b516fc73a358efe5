-- Times are milliseconds since 1970. {id} is each database's counting primary key.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A file, a day of one form's requests, or a run of refresh or rescore.
CREATE TABLE batches (
    id           {id},
    cause        TEXT NOT NULL,
    source       TEXT NOT NULL,
    digest       TEXT NOT NULL,
    state        TEXT NOT NULL,
    destinations TEXT NOT NULL,
    kept_columns TEXT NOT NULL,
    row_count    BIGINT NOT NULL DEFAULT 0,
    duplicates   BIGINT NOT NULL DEFAULT 0,
    rejected     BIGINT NOT NULL DEFAULT 0,
    last_line    BIGINT NOT NULL DEFAULT 0,
    fresh_since  BIGINT NOT NULL,
    created_at   BIGINT NOT NULL
);
CREATE INDEX batches_digest ON batches (digest);

-- Running counts, so that progress never needs a scan.
CREATE TABLE stages (
    batch_id BIGINT NOT NULL,
    queue    TEXT NOT NULL,
    total    BIGINT NOT NULL,
    done     BIGINT NOT NULL,
    failed   BIGINT NOT NULL,
    PRIMARY KEY (batch_id, queue)
);
CREATE INDEX stages_open ON stages (batch_id) WHERE total > done + failed;

CREATE TABLE tiers (
    batch_id BIGINT NOT NULL,
    tier     TEXT NOT NULL,
    n        BIGINT NOT NULL,
    PRIMARY KEY (batch_id, tier)
);

-- Each time that a person was handed in, as given.
CREATE TABLE submissions (
    id         {id},
    batch_id   BIGINT NOT NULL,
    email      TEXT NOT NULL,
    lead       TEXT NOT NULL,
    once_key   TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX submissions_batch ON submissions (batch_id, id);
CREATE INDEX submissions_email ON submissions (email);
CREATE UNIQUE INDEX submissions_once ON submissions (once_key) WHERE once_key IS NOT NULL;

CREATE TABLE rejects (
    id         {id},
    batch_id   BIGINT NOT NULL,
    line       BIGINT NOT NULL,
    reason     TEXT NOT NULL,
    text       TEXT NOT NULL,
    once_key   TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX rejects_batch ON rejects (batch_id, id);
CREATE UNIQUE INDEX rejects_once ON rejects (once_key) WHERE once_key IS NOT NULL;

-- Each person's current record. version is the newest submission that it includes.
CREATE TABLE leads (
    id         {id},
    email      TEXT NOT NULL UNIQUE,
    domain     TEXT NOT NULL,
    source     TEXT NOT NULL,
    status     TEXT NOT NULL,
    tier       TEXT NOT NULL,
    score      BIGINT,
    thin       BOOLEAN NOT NULL,
    version    BIGINT NOT NULL,
    checked_at BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    record     TEXT NOT NULL
);

CREATE TABLE history (
    id       {id},
    email    TEXT NOT NULL,
    batch_id BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    changes  TEXT NOT NULL
);
CREATE INDEX history_email ON history (email);

-- The outbox: work that is still to do. A job that is parked or failed has no due time.
CREATE TABLE jobs (
    id            {id},
    batch_id      BIGINT NOT NULL,
    queue         TEXT NOT NULL,
    kind          TEXT NOT NULL DEFAULT '',
    email         TEXT NOT NULL,
    submission_id BIGINT NOT NULL DEFAULT 0,
    domain        TEXT NOT NULL DEFAULT '',
    note          TEXT NOT NULL DEFAULT '',
    due           BIGINT,
    lease         TEXT,
    attempts      BIGINT NOT NULL DEFAULT 0,
    parked_on     TEXT,
    failed        BOOLEAN NOT NULL DEFAULT FALSE,
    error         TEXT
);
CREATE INDEX jobs_due ON jobs (batch_id, queue, due, domain) WHERE lease IS NULL;
CREATE INDEX jobs_leased ON jobs (queue, email) WHERE lease IS NOT NULL;
CREATE INDEX jobs_parked ON jobs (parked_on, batch_id, domain) WHERE parked_on IS NOT NULL;
CREATE INDEX jobs_troubled ON jobs (batch_id, failed) WHERE error IS NOT NULL;

CREATE TABLE leases (
    token   TEXT PRIMARY KEY,
    owner   TEXT NOT NULL,
    queue   TEXT NOT NULL,
    live    BOOLEAN NOT NULL,
    expires BIGINT NOT NULL
);

CREATE TABLE workers (id TEXT PRIMARY KEY, pipeline TEXT NOT NULL, seen_at BIGINT NOT NULL);

CREATE TABLE pauses (
    vendor   TEXT PRIMARY KEY,
    kind     TEXT NOT NULL,
    reason   TEXT NOT NULL,
    since    BIGINT NOT NULL,
    until_at BIGINT NOT NULL,
    alerted  BOOLEAN NOT NULL DEFAULT FALSE
);

-- Paid replies. saved_at is in microseconds, and 0 until the first reply.
CREATE TABLE cache (
    key           TEXT PRIMARY KEY,
    saved_at      BIGINT NOT NULL DEFAULT 0,
    claimed_until BIGINT NOT NULL DEFAULT 0,
    value         TEXT
);
CREATE INDEX cache_claimed ON cache (claimed_until) WHERE claimed_until > 0;

CREATE TABLE spend (
    day           TEXT NOT NULL,
    batch_id      BIGINT NOT NULL,
    vendor        TEXT NOT NULL,
    step          TEXT NOT NULL,
    calls         BIGINT NOT NULL,
    credits       DOUBLE PRECISION NOT NULL,
    usd           DOUBLE PRECISION NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    bought        BIGINT NOT NULL,
    hits          BIGINT NOT NULL,
    PRIMARY KEY (day, batch_id, vendor, step)
);

-- The part of a budget that calls in flight may use. One that a crash leaves behind counts as spent.
CREATE TABLE holds (
    key      TEXT NOT NULL,
    day      TEXT NOT NULL,
    credits  DOUBLE PRECISION NOT NULL,
    usd      DOUBLE PRECISION NOT NULL,
    until_at BIGINT NOT NULL
);

-- What was written to each destination, and what was there before.
CREATE TABLE journal (
    id        {id},
    batch_id  BIGINT NOT NULL,
    store     TEXT NOT NULL,
    key       TEXT NOT NULL,
    remote_id TEXT NOT NULL,
    created   BOOLEAN NOT NULL,
    confirmed BOOLEAN NOT NULL,
    at        BIGINT NOT NULL,
    changes   TEXT NOT NULL
);
CREATE INDEX journal_key ON journal (key);
CREATE INDEX journal_batch ON journal (batch_id, id);

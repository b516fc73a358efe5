PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2027-01-04 11:36:39');
INSERT INTO goose_db_version VALUES(2,1,1,'2027-01-04 11:36:39');
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO meta VALUES('id','yvznigzr4m');
CREATE TABLE batches (
    id           INTEGER PRIMARY KEY,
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
INSERT INTO batches VALUES(1,'list','fair','0395e5ebdf77d1ed3ffc080b63cc132b877f116e3d5f3595750f8d0e3f45fb91','running','["hubspot"]','null',2,0,0,3,0,1799062599102);
CREATE TABLE stages (
    batch_id BIGINT NOT NULL,
    queue    TEXT NOT NULL,
    total    BIGINT NOT NULL,
    done     BIGINT NOT NULL,
    failed   BIGINT NOT NULL,
    PRIMARY KEY (batch_id, queue)
);
INSERT INTO stages VALUES(1,'enrich',2,1,0);
INSERT INTO stages VALUES(1,'hubspot',1,1,0);
CREATE TABLE tiers (
    batch_id BIGINT NOT NULL,
    tier     TEXT NOT NULL,
    n        BIGINT NOT NULL,
    PRIMARY KEY (batch_id, tier)
);
INSERT INTO tiers VALUES(1,'hot',1);
CREATE TABLE submissions (
    id         INTEGER PRIMARY KEY,
    batch_id   BIGINT NOT NULL,
    email      TEXT NOT NULL,
    lead       TEXT NOT NULL,
    once_key   TEXT,
    created_at BIGINT NOT NULL
);
INSERT INTO submissions VALUES(1,1,'ana@alder.example','{"email":"ana@alder.example","title":"CEO","source":"fair"}',NULL,1799062599105);
INSERT INTO submissions VALUES(2,1,'bo@birch.example','{"email":"bo@birch.example","title":"Buyer","source":"fair"}',NULL,1799062599105);
CREATE TABLE rejects (
    id         INTEGER PRIMARY KEY,
    batch_id   BIGINT NOT NULL,
    line       BIGINT NOT NULL,
    reason     TEXT NOT NULL,
    text       TEXT NOT NULL,
    once_key   TEXT,
    created_at BIGINT NOT NULL
);
CREATE TABLE leads (
    id         INTEGER PRIMARY KEY,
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
INSERT INTO leads VALUES(1,'ana@alder.example','alder.example','fair','enriched','hot',100,0,1,1799062599164,1799062599164,'{"lead":{"email":"ana@alder.example","title":"CEO","source":"fair"},"status":"enriched","domain":"alder.example","company":{"name":"alder Inc","description":"alder sells planning software to mid-sized shippers and runs a network of regional warehouses.","industry":"computer software","employees":2432,"country":"Spain","city":"Valencia","keywords":["b2b","planning","freight"],"revenue":12500000,"funding":4000000,"technologies":["Redis","HubSpot"],"source":"apollo","fetched_at":"2027-01-04T11:36:39Z"},"seniority":"c_level","summary":"Simulated summary.","summary_source":"gpt-6-luna","score":{"value":100,"tier":"hot","reasons":[{"name":"size","points":25,"verdict":"yes","why":"employees 2432"},{"name":"large","points":10,"verdict":"yes","why":"employees 2432"},{"name":"decision_maker","points":20,"verdict":"yes","why":"seniority c_level"},{"name":"manager_or_above","points":10,"verdict":"yes","why":"seniority c_level"}],"rubric":"eb2d302a"}}');
CREATE TABLE history (
    id       INTEGER PRIMARY KEY,
    email    TEXT NOT NULL,
    batch_id BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    changes  TEXT NOT NULL
);
CREATE TABLE jobs (
    id            INTEGER PRIMARY KEY,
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
INSERT INTO jobs VALUES(2,1,'enrich','','bo@birch.example',2,'birch.example','',NULL,NULL,0,'budget.daily_credits',0,'today''s budget (daily_credits: 1) is spent; raise it, or wait for midnight UTC');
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
INSERT INTO pauses VALUES('budget.daily_credits','wait','today''s budget (daily_credits: 1) is spent; raise it, or wait for midnight UTC',1799062599164,1799107200000,0);
CREATE TABLE cache (
    key           TEXT PRIMARY KEY,
    saved_at      BIGINT NOT NULL DEFAULT 0,
    claimed_until BIGINT NOT NULL DEFAULT 0,
    value         TEXT
);
INSERT INTO cache VALUES('company/apollo/alder.example',1799062599147667,0,'{"company":{"name":"alder Inc","description":"alder sells planning software to mid-sized shippers and runs a network of regional warehouses.","industry":"computer software","employees":2432,"country":"Spain","city":"Valencia","keywords":["b2b","planning","freight"],"revenue":12500000,"funding":4000000,"technologies":["Redis","HubSpot"],"source":"apollo","fetched_at":"2027-01-04T11:36:39Z"}}');
INSERT INTO cache VALUES('opinion/alder.example',1799062599163227,0,'{"basis":"a8ee6266edb53d5e5491d35c","model":"gpt-6-luna","summary":"Simulated summary."}');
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
INSERT INTO spend VALUES('2027-01-04',1,'apollo','company',1,1.0,0.0,0,0,1,0);
INSERT INTO spend VALUES('2027-01-04',1,'model','score',1,0.0,2.4200000000000002082e-05,137,21,1,0);
CREATE TABLE holds (
    key      TEXT NOT NULL,
    day      TEXT NOT NULL,
    credits  DOUBLE PRECISION NOT NULL,
    usd      DOUBLE PRECISION NOT NULL,
    until_at BIGINT NOT NULL
);
CREATE TABLE journal (
    id        INTEGER PRIMARY KEY,
    batch_id  BIGINT NOT NULL,
    store     TEXT NOT NULL,
    key       TEXT NOT NULL,
    remote_id TEXT NOT NULL,
    created   BOOLEAN NOT NULL,
    confirmed BOOLEAN NOT NULL,
    at        BIGINT NOT NULL,
    changes   TEXT NOT NULL
);
INSERT INTO journal VALUES(1,1,'hubspot/contacts','ana@alder.example','501',1,1,1799062599210,'[{"field":"company","new":"alder Inc"},{"field":"industry","new":"computer software"},{"field":"jobtitle","new":"CEO"},{"field":"leadline_country","new":"Spain"},{"field":"leadline_employees","new":"2432"},{"field":"leadline_reasons","new":"size: yes +25 (employees 2432); large: yes +10 (employees 2432); decision_maker: yes +20 (seniority c_level); manager_or_above: yes +10 (seniority c_level)"},{"field":"leadline_score","new":"100"},{"field":"leadline_source","new":"fair"},{"field":"leadline_status","new":"enriched"},{"field":"leadline_summary","new":"Simulated summary."},{"field":"leadline_tier","new":"hot"},{"field":"numemployees","new":"1000+"},{"field":"website","new":"alder.example"}]');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goose_db_version',2);
CREATE INDEX batches_digest ON batches (digest);
CREATE INDEX stages_open ON stages (batch_id) WHERE total > done + failed;
CREATE INDEX submissions_batch ON submissions (batch_id, id);
CREATE INDEX submissions_email ON submissions (email);
CREATE UNIQUE INDEX submissions_once ON submissions (once_key) WHERE once_key IS NOT NULL;
CREATE INDEX rejects_batch ON rejects (batch_id, id);
CREATE UNIQUE INDEX rejects_once ON rejects (once_key) WHERE once_key IS NOT NULL;
CREATE INDEX history_email ON history (email);
CREATE INDEX jobs_due ON jobs (batch_id, queue, due, domain) WHERE lease IS NULL;
CREATE INDEX jobs_leased ON jobs (queue, email) WHERE lease IS NOT NULL;
CREATE INDEX jobs_parked ON jobs (parked_on, batch_id, domain) WHERE parked_on IS NOT NULL;
CREATE INDEX jobs_troubled ON jobs (batch_id, failed) WHERE error IS NOT NULL;
CREATE INDEX cache_claimed ON cache (claimed_until) WHERE claimed_until > 0;
CREATE INDEX journal_key ON journal (key);
CREATE INDEX journal_batch ON journal (batch_id, id);
COMMIT;

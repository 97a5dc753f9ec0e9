CREATE TABLE state (revision INTEGER NOT NULL, published INTEGER NOT NULL);
INSERT INTO state VALUES (1, 0);

-- A document is current while some path has its bytes. Older ones are kept.
CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    current INTEGER NOT NULL,
    status TEXT NOT NULL,
    recipe TEXT NOT NULL,       -- the profile, pages and repair switch that it was run with
    fingerprint TEXT NOT NULL,  -- of all that its result depends on
    revision INTEGER NOT NULL,
    line TEXT NOT NULL
);
CREATE TABLE paths (path TEXT PRIMARY KEY, given TEXT NOT NULL, document_id TEXT NOT NULL);
CREATE INDEX paths_by_document ON paths (document_id);
CREATE TABLE editions (old TEXT NOT NULL, new TEXT NOT NULL, PRIMARY KEY (new, old));

-- What each stage of the machine's run gave, as compressed JSON. No decision changes it.
CREATE TABLE stages (
    document_id TEXT NOT NULL,
    stage TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (document_id, stage)
);

-- Derived from the stages and the decisions.
CREATE TABLE entries (
    id TEXT PRIMARY KEY,
    document_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    approved INTEGER NOT NULL,
    key TEXT NOT NULL,
    relaxed TEXT NOT NULL,
    line TEXT NOT NULL
);
CREATE INDEX entries_in_order ON entries (document_id, position);
CREATE INDEX entries_by_key ON entries (relaxed, document_id);
CREATE TABLE items (
    id TEXT PRIMARY KEY,
    document_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    reason TEXT NOT NULL,
    blocks INTEGER NOT NULL,
    unread INTEGER NOT NULL,  -- it may hold entries that have no draft
    line TEXT NOT NULL
);
CREATE INDEX items_in_order ON items (document_id, position);
CREATE INDEX items_unread ON items (unread, document_id);

CREATE TABLE decisions (number INTEGER PRIMARY KEY, document_id TEXT NOT NULL, line TEXT NOT NULL);
CREATE INDEX decisions_by_document ON decisions (document_id);
CREATE TRIGGER decisions_stay BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
CREATE TRIGGER decisions_last BEFORE DELETE ON decisions
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;

-- Documents that were run again with a profile: their first reading had failed.
CREATE TABLE rereadings (document_id TEXT PRIMARY KEY);

CREATE TABLE batches (number INTEGER PRIMARY KEY, started TEXT NOT NULL, ended TEXT, files TEXT NOT NULL);
CREATE TABLE uploads (id TEXT PRIMARY KEY, name TEXT NOT NULL, sha256 TEXT NOT NULL, done INTEGER NOT NULL);
CREATE TABLE gradings (id TEXT PRIMARY KEY, made TEXT NOT NULL, rules INTEGER NOT NULL, line TEXT NOT NULL);
CREATE INDEX gradings_with_rules ON gradings (rules);
CREATE TABLE samples (id TEXT PRIMARY KEY);  -- entries drawn for spot checks

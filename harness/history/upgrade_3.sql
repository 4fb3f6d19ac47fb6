-- From version 2 to version 3.
ALTER TABLE runs ADD COLUMN commit_hash TEXT;
ALTER TABLE runs ADD COLUMN position INTEGER;
ALTER TABLE runs ADD COLUMN part TEXT;
ALTER TABLE runs ADD COLUMN counting INTEGER NOT NULL DEFAULT 0;

-- Version 2 ordered runs by their commits' depths, and those that it placed stay as they were.
UPDATE runs SET position = placed.position
    FROM (SELECT id, row_number() OVER (PARTITION BY machine_id, suite
                                        ORDER BY commit_depth, date, id) AS position
          FROM runs WHERE commit_depth > 0) AS placed
    WHERE placed.id = runs.id;
UPDATE runs SET commit_hash = commit_id WHERE commit_depth > 0 AND length(commit_id) IN (40, 64);

CREATE TABLE unchecked (
    run_id INTEGER NOT NULL REFERENCES runs,
    kind TEXT NOT NULL,
    what TEXT NOT NULL,
    why TEXT NOT NULL
);
CREATE INDEX unchecked_by_run ON unchecked (run_id);

CREATE TABLE turns (
    machine TEXT NOT NULL,
    suite TEXT NOT NULL,
    name TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs,
    seconds REAL NOT NULL,
    PRIMARY KEY (machine, suite, name)
) WITHOUT ROWID;

CREATE TABLE projects (
    suite TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    inner_path TEXT NOT NULL,
    root_commit TEXT,
    remote TEXT,
    keys TEXT NOT NULL
);

ALTER TABLE series ADD COLUMN is_counter INTEGER NOT NULL DEFAULT 0;
ALTER TABLE series ADD COLUMN is_cost INTEGER NOT NULL DEFAULT 0;
ALTER TABLE series ADD COLUMN scope TEXT;
ALTER TABLE series ADD COLUMN is_retired INTEGER NOT NULL DEFAULT 0;
ALTER TABLE work ADD COLUMN iterations REAL NOT NULL DEFAULT 0;

-- Earlier releases read some files otherwise, so what they stored may have to be corrected.
ALTER TABLE series ADD COLUMN is_inherited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN is_inherited INTEGER NOT NULL DEFAULT 0;
UPDATE series SET is_inherited = 1;
UPDATE runs SET is_inherited = 1;

CREATE TABLE rules (
    suite TEXT NOT NULL,
    position INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    metric TEXT,
    better TEXT,
    threshold REAL,
    is_advisory INTEGER NOT NULL,
    PRIMARY KEY (suite, position)
) WITHOUT ROWID;

PRAGMA user_version = 3;

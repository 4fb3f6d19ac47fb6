-- From version 1 to version 2. A new history is made as version 1 and upgraded too, so that old and
-- new files cannot differ. SQLite changes a table's keys only by making the table anew.
PRAGMA legacy_alter_table = ON; -- leaves a user's views of those tables alone

ALTER TABLE runs ADD COLUMN suite TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN commit_depth INTEGER;
ALTER TABLE runs ADD COLUMN project TEXT;
ALTER TABLE runs ADD COLUMN is_dirty INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET suite = coalesce(program, '');

CREATE TABLE series_2 (
    id INTEGER PRIMARY KEY,
    machine_id INTEGER NOT NULL REFERENCES machines,
    name TEXT NOT NULL,
    workload TEXT NOT NULL,
    alerted_run INTEGER REFERENCES runs,
    accepted_run INTEGER REFERENCES runs,
    suite TEXT NOT NULL DEFAULT '',
    metric TEXT NOT NULL DEFAULT 'wall_time',
    suite_is_guessed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (machine_id, name, workload, suite, metric)
);
INSERT INTO series_2
    SELECT series.id, series.machine_id, name, workload, alerted_run, accepted_run,
           coalesce(runs.suite, ''), 'wall_time', 1
    FROM series
    LEFT JOIN (SELECT series_id, max(run_id) AS last_run FROM results GROUP BY series_id)
        ON series_id = series.id
    LEFT JOIN runs ON runs.id = last_run;
DROP TABLE series;
ALTER TABLE series_2 RENAME TO series;
ALTER TABLE series ADD COLUMN command TEXT;

-- Apart from `results`, so that a query of that table still gets wall times only.
CREATE TABLE readings (
    run_id INTEGER NOT NULL REFERENCES runs,
    series_id INTEGER NOT NULL REFERENCES series,
    value REAL NOT NULL,
    spread REAL,
    repetitions INTEGER NOT NULL,
    PRIMARY KEY (run_id, series_id)
) WITHOUT ROWID;

CREATE TABLE work (
    run_id INTEGER NOT NULL REFERENCES runs,
    series_id INTEGER NOT NULL REFERENCES series,
    amount REAL NOT NULL,
    PRIMARY KEY (run_id, series_id)
) WITHOUT ROWID;

CREATE TABLE failures (
    run_id INTEGER NOT NULL REFERENCES runs,
    name TEXT NOT NULL,
    message TEXT NOT NULL,
    reported INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

CREATE TABLE findings_2 (
    id INTEGER PRIMARY KEY,
    problem TEXT NOT NULL,
    solver TEXT NOT NULL,
    digest TEXT NOT NULL,
    stage TEXT NOT NULL,
    verdict TEXT NOT NULL,
    input TEXT,
    expected TEXT,
    actual TEXT,
    detail TEXT,
    drawing TEXT,
    file TEXT,
    content BLOB,
    replay TEXT,
    first_run INTEGER NOT NULL REFERENCES runs,
    last_run INTEGER NOT NULL REFERENCES runs,
    fixed_run INTEGER REFERENCES runs,
    machine TEXT NOT NULL DEFAULT 'unnamed',
    UNIQUE (problem, solver, digest, machine)
);
INSERT INTO findings_2
    SELECT *, coalesce((SELECT name FROM runs JOIN machines ON machines.id = machine_id
                        WHERE runs.id = last_run), 'unnamed')
    FROM findings;
DROP TABLE findings;
ALTER TABLE findings_2 RENAME TO findings;
ALTER TABLE findings ADD COLUMN ignored TEXT;

CREATE TABLE checks (
    series_id INTEGER NOT NULL REFERENCES series,
    run_id INTEGER NOT NULL REFERENCES runs,
    after_run INTEGER NOT NULL REFERENCES runs,
    good_commit TEXT NOT NULL,
    change REAL NOT NULL,
    variance REAL NOT NULL,
    freedom REAL NOT NULL,
    is_step INTEGER NOT NULL,
    anchor TEXT,
    anchor_offset REAL NOT NULL,
    search_good TEXT,
    search_bad TEXT,
    cause TEXT,
    PRIMARY KEY (series_id, run_id)
) WITHOUT ROWID;

CREATE TABLE coverage (
    run_id INTEGER NOT NULL REFERENCES runs,
    problem TEXT NOT NULL,
    file TEXT NOT NULL,
    lines INTEGER NOT NULL,
    covered INTEGER NOT NULL,
    PRIMARY KEY (run_id, problem, file)
) WITHOUT ROWID;

PRAGMA legacy_alter_table = OFF;
PRAGMA user_version = 2;

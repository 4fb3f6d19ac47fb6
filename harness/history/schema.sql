-- Version 1 of the history, which the upgrades then change. docs/reference/stored-files.md has the columns.
CREATE TABLE machines (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    cpu TEXT NOT NULL,
    cpus INTEGER NOT NULL,
    isa TEXT NOT NULL,
    UNIQUE (name, cpu, cpus, isa)
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    machine_id INTEGER NOT NULL REFERENCES machines,
    date TEXT NOT NULL,
    source TEXT NOT NULL,
    program TEXT,
    commit_id TEXT,
    compiler TEXT,
    flags TEXT,
    fingerprint TEXT NOT NULL
);
CREATE INDEX runs_by_fingerprint ON runs (fingerprint);

CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    machine_id INTEGER NOT NULL REFERENCES machines,
    name TEXT NOT NULL,
    workload TEXT NOT NULL,
    alerted_run INTEGER REFERENCES runs,
    accepted_run INTEGER REFERENCES runs,
    UNIQUE (machine_id, name, workload)
);

CREATE TABLE results (
    run_id INTEGER NOT NULL REFERENCES runs,
    series_id INTEGER NOT NULL REFERENCES series,
    seconds REAL NOT NULL,
    spread REAL,
    repetitions INTEGER NOT NULL,
    PRIMARY KEY (run_id, series_id)
) WITHOUT ROWID;

CREATE TABLE repetitions (
    run_id INTEGER NOT NULL,
    series_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    process INTEGER NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (run_id, series_id, number),
    FOREIGN KEY (run_id, series_id) REFERENCES results
) WITHOUT ROWID;

CREATE TABLE stages (
    run_id INTEGER NOT NULL REFERENCES runs,
    name TEXT NOT NULL,
    outcome TEXT NOT NULL,
    seconds REAL NOT NULL,
    summary TEXT NOT NULL,
    notes TEXT NOT NULL
);

CREATE TABLE searches (
    run_id INTEGER NOT NULL REFERENCES runs,
    stage TEXT NOT NULL,
    problem TEXT NOT NULL,
    seed TEXT,
    cases INTEGER NOT NULL,
    edges INTEGER,
    total_edges INTEGER,
    rate REAL
);

CREATE TABLE findings (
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
    UNIQUE (problem, solver, digest)
);

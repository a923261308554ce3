-- No primary keys: one process writes, and an index would triple the file. Tests hold the grains.
CREATE SCHEMA store;

CREATE TABLE store.format (format_version INTEGER NOT NULL);

-- What sources and files said. Everything below the next heading is derived from these.

CREATE TABLE store.listings (
    league TEXT NOT NULL, source TEXT NOT NULL, file_name TEXT, file_key TEXT,
    import_number INTEGER, season INTEGER, game_date DATE NOT NULL, stage TEXT,
    home TEXT NOT NULL, away TEXT NOT NULL, home_score INTEGER, away_score INTEGER,
    has_margin BOOLEAN, is_neutral BOOLEAN, note TEXT, arena TEXT
);

CREATE TABLE source_standings (
    league TEXT NOT NULL, season INTEGER NOT NULL, team TEXT NOT NULL, name TEXT NOT NULL,
    conference TEXT, division TEXT, wins INTEGER NOT NULL, losses INTEGER NOT NULL
);

CREATE TABLE roster_moves (
    league TEXT NOT NULL, season INTEGER NOT NULL, player TEXT, from_team TEXT, to_team TEXT,
    value DOUBLE NOT NULL
);

CREATE TABLE scrapes (
    league TEXT NOT NULL, season INTEGER NOT NULL, source TEXT NOT NULL,
    fetched_on DATE NOT NULL, fetched_at TIMESTAMPTZ NOT NULL, is_forced BOOLEAN NOT NULL,
    pages_hash TEXT NOT NULL
);

CREATE TABLE imports (
    league TEXT NOT NULL, import_id TEXT NOT NULL, file_name TEXT NOT NULL,
    sha256 TEXT NOT NULL, imported_at TIMESTAMPTZ NOT NULL
);

-- Replaced a season at a time.

CREATE TABLE store.fingerprints (
    league TEXT NOT NULL, season INTEGER NOT NULL, fingerprint TEXT NOT NULL
);

CREATE TABLE teams (
    league TEXT NOT NULL, season INTEGER NOT NULL, team TEXT NOT NULL, name TEXT NOT NULL,
    franchise TEXT NOT NULL, conference TEXT, division TEXT, has_full_schedule BOOLEAN NOT NULL
);

CREATE TABLE games (
    game_id TEXT NOT NULL, league TEXT NOT NULL, season INTEGER NOT NULL,
    game_date DATE NOT NULL, stage TEXT NOT NULL, home TEXT NOT NULL, away TEXT NOT NULL,
    home_score INTEGER, away_score INTEGER, is_neutral BOOLEAN NOT NULL,
    has_margin BOOLEAN NOT NULL, source TEXT NOT NULL
);

CREATE TABLE standings (
    league TEXT NOT NULL, season INTEGER NOT NULL, as_of DATE NOT NULL, team TEXT NOT NULL,
    wins INTEGER NOT NULL, losses INTEGER NOT NULL, draws INTEGER NOT NULL, seed INTEGER,
    tiebreak TEXT
);

CREATE TABLE priors (
    league TEXT NOT NULL, season INTEGER NOT NULL, model TEXT NOT NULL, team TEXT NOT NULL,
    ability DOUBLE, mean DOUBLE, std_dev DOUBLE
);

CREATE TABLE store.predictions (
    league TEXT NOT NULL, season INTEGER NOT NULL, model TEXT NOT NULL, game_id TEXT NOT NULL,
    home_win_probability DOUBLE NOT NULL, home_margin DOUBLE NOT NULL
);

-- Append-only. The one change to an old row is `replaced_at`, set when its successor is written.

CREATE TABLE game_versions (
    game_id TEXT NOT NULL, league TEXT NOT NULL, season INTEGER NOT NULL,
    game_date DATE NOT NULL, stage TEXT NOT NULL, home TEXT NOT NULL, away TEXT NOT NULL,
    home_score INTEGER NOT NULL, away_score INTEGER NOT NULL, is_neutral BOOLEAN NOT NULL,
    has_margin BOOLEAN NOT NULL, source TEXT NOT NULL, seen_at TIMESTAMPTZ NOT NULL,
    replaced_at TIMESTAMPTZ, run_id TEXT NOT NULL
);

CREATE TABLE store.snapshots (
    snapshot_id INTEGER NOT NULL, league TEXT NOT NULL, season INTEGER NOT NULL,
    as_of DATE NOT NULL, model TEXT NOT NULL, version INTEGER NOT NULL, reason TEXT NOT NULL,
    results_hash TEXT, prior_hash TEXT, parameters_hash TEXT, created_at TIMESTAMPTZ NOT NULL,
    replaced_at TIMESTAMPTZ, run_id TEXT NOT NULL, is_retracted BOOLEAN NOT NULL, unit TEXT,
    home_advantage DOUBLE, is_regularized BOOLEAN, points_per_unit DOUBLE, logit_per_unit DOUBLE,
    caution DOUBLE, drift_variance DOUBLE
);

CREATE TABLE store.ratings (
    snapshot_id INTEGER NOT NULL, team TEXT NOT NULL, rank INTEGER NOT NULL,
    rating DOUBLE NOT NULL, std_error DOUBLE, wins INTEGER NOT NULL, losses INTEGER NOT NULL,
    draws INTEGER NOT NULL
);

CREATE TABLE store.odds_snapshots (
    odds_id INTEGER NOT NULL, snapshot_id INTEGER NOT NULL, league TEXT NOT NULL,
    season INTEGER NOT NULL, as_of DATE NOT NULL, model TEXT NOT NULL, version INTEGER NOT NULL,
    rules_hash TEXT NOT NULL, runs INTEGER NOT NULL, created_at TIMESTAMPTZ NOT NULL,
    replaced_at TIMESTAMPTZ, run_id TEXT NOT NULL
);

CREATE TABLE store.odds (
    odds_id INTEGER NOT NULL, team TEXT NOT NULL, expected_wins DOUBLE NOT NULL,
    wins_low INTEGER NOT NULL, wins_high INTEGER NOT NULL, p_play_in DOUBLE NOT NULL,
    p_playoffs DOUBLE NOT NULL, p_finals DOUBLE NOT NULL, p_title DOUBLE NOT NULL,
    is_play_in_settled BOOLEAN NOT NULL, is_playoffs_settled BOOLEAN NOT NULL,
    is_finals_settled BOOLEAN NOT NULL, is_title_settled BOOLEAN NOT NULL
);

CREATE TABLE store.seed_odds (
    odds_id INTEGER NOT NULL, team TEXT NOT NULL, seed INTEGER NOT NULL,
    probability DOUBLE NOT NULL
);

CREATE TABLE store.round_odds (
    odds_id INTEGER NOT NULL, team TEXT NOT NULL, round INTEGER NOT NULL,
    round_name TEXT NOT NULL, probability DOUBLE NOT NULL
);

-- Copied in from the journal.

CREATE TABLE runs (
    run_id TEXT NOT NULL, command TEXT NOT NULL, arguments TEXT NOT NULL, today DATE NOT NULL,
    started_at TIMESTAMPTZ NOT NULL, finished_at TIMESTAMPTZ, outcome TEXT NOT NULL,
    message TEXT NOT NULL, requests INTEGER NOT NULL, snapshots_written INTEGER NOT NULL,
    odds_written INTEGER NOT NULL
);

CREATE TABLE checks (
    run_id TEXT NOT NULL, checked_at TIMESTAMPTZ NOT NULL, league TEXT NOT NULL,
    season INTEGER NOT NULL, name TEXT NOT NULL, outcome TEXT NOT NULL, detail TEXT NOT NULL
);

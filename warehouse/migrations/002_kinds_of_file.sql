-- Each kind of file has its rows as typed, and a public table that is settled from them.

CREATE TABLE store.move_listings AS SELECT NULL::INTEGER AS import_number, * FROM roster_moves;

CREATE TABLE store.bracket_listings (
    league TEXT NOT NULL, import_number INTEGER NOT NULL, row INTEGER NOT NULL,
    season INTEGER NOT NULL, region TEXT, seed INTEGER NOT NULL, team TEXT NOT NULL,
    semifinal INTEGER
);

CREATE TABLE brackets (
    league TEXT NOT NULL, season INTEGER NOT NULL, region TEXT, seed INTEGER NOT NULL,
    team TEXT NOT NULL, semifinal INTEGER
);

CREATE TABLE store.forecast_listings (
    league TEXT NOT NULL, import_number INTEGER NOT NULL, row INTEGER NOT NULL,
    game_date DATE NOT NULL, local_time TIME, starts_at TIMESTAMPTZ, home TEXT NOT NULL,
    away TEXT NOT NULL, name TEXT NOT NULL, home_win_probability DOUBLE, home_margin DOUBLE,
    total_points DOUBLE, draw_probability DOUBLE
);

CREATE TABLE imported_forecasts (
    league TEXT NOT NULL, season INTEGER NOT NULL, game_id TEXT NOT NULL, name TEXT NOT NULL,
    home_win_probability DOUBLE, home_margin DOUBLE, total_points DOUBLE, draw_probability DOUBLE,
    first_import INTEGER NOT NULL
);

CREATE TABLE store.table_hashes (
    league TEXT NOT NULL, table_name TEXT NOT NULL, season INTEGER NOT NULL,
    rows_hash UBIGINT NOT NULL
);
INSERT INTO store.table_hashes SELECT DISTINCT league, 'roster_moves', season, 0 FROM roster_moves;

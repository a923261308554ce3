-- What a forecast needs beside the ratings.
ALTER TABLE store.snapshots ADD margin_per_unit DOUBLE;
ALTER TABLE store.snapshots ADD noise DOUBLE;
ALTER TABLE store.snapshots ADD draw_rate DOUBLE;
ALTER TABLE store.snapshots ADD scoring_level DOUBLE;
ALTER TABLE store.snapshots ADD playoff_stretch DOUBLE;
ALTER TABLE store.snapshots ADD playoff_home DOUBLE;
ALTER TABLE store.ratings ADD scoring DOUBLE;
UPDATE store.snapshots SET margin_per_unit = points_per_unit;

-- Format 1 had one forecast a game. Until its season is fitted again, that also stands for the
-- days with no games before it.
CREATE TEMP TABLE old_predictions AS FROM store.predictions;
DROP TABLE store.predictions;
CREATE TABLE store.predictions (
    league TEXT NOT NULL, season INTEGER NOT NULL, model TEXT NOT NULL, game_id TEXT NOT NULL,
    as_of DATE NOT NULL, is_last BOOLEAN NOT NULL, is_next BOOLEAN NOT NULL,
    home_win_probability DOUBLE NOT NULL, draw_probability DOUBLE, home_margin DOUBLE,
    margin_sd DOUBLE, total_points DOUBLE
);
INSERT INTO store.predictions BY NAME
WITH game_days AS (
    SELECT league, season, game_date,
        lag(game_date, 1, game_date - 1) OVER (PARTITION BY league, season ORDER BY game_date) AS previous
    FROM (SELECT DISTINCT league, season, game_date FROM games)
), spans AS (
    SELECT *, least(game_date - 1, latest) AS last
    FROM game_days
    LEFT JOIN (
        SELECT league, season, max(as_of) AS latest FROM store.snapshots
        WHERE replaced_at IS NULL AND NOT is_retracted GROUP BY ALL
    ) USING (league, season)
)
SELECT p.*, last - back::INT AS as_of, back = 0 AS is_last, previous <= last AS is_next
FROM old_predictions p
JOIN games USING (league, season, game_id)
JOIN (SELECT *, unnest(range(greatest(last - previous, 0) + 1)) AS back FROM spans)
    USING (league, season, game_date)
ORDER BY league, season, model, game_id;
DROP TABLE old_predictions;

-- Append-only, but for `replaced_at`. A row keeps its game's facts, since a game may move or go.
CREATE TABLE store.prediction_versions (
    league TEXT NOT NULL, season INTEGER NOT NULL, model TEXT NOT NULL, game_id TEXT NOT NULL,
    game_date DATE NOT NULL, stage TEXT NOT NULL, home TEXT NOT NULL, away TEXT NOT NULL,
    is_neutral BOOLEAN NOT NULL, as_of DATE NOT NULL, version INTEGER NOT NULL,
    is_next BOOLEAN NOT NULL, home_win_probability DOUBLE NOT NULL, draw_probability DOUBLE,
    home_margin DOUBLE, margin_sd DOUBLE, total_points DOUBLE, created_at TIMESTAMPTZ NOT NULL,
    replaced_at TIMESTAMPTZ, run_id TEXT NOT NULL
);

ALTER TABLE store.odds_snapshots ADD has_earlier_season BOOLEAN;
UPDATE store.odds_snapshots o SET has_earlier_season = EXISTS (
    FROM game_versions g WHERE g.league = o.league AND g.season = o.season - 1 AND g.seen_at <= o.created_at
);

-- SQL clients have no settings, so the macros read those that runs have had.
CREATE TABLE store.settings (odds_model TEXT NOT NULL, created_at TIMESTAMPTZ NOT NULL);

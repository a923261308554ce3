-- name: append
INSERT INTO {table} BY NAME FROM new_rows;

-- name: delete
DELETE FROM {table} WHERE league = ?;

-- name: delete_seasons
DELETE FROM {table} WHERE league = ? AND list_contains(?, season);

-- name: delete_fitted
DELETE FROM {table} t USING fitted f WHERE t.league = ? AND t.season = f.season AND t.model = f.model;

-- name: delete_files
DELETE FROM store.listings WHERE league = $league AND source = 'file';

-- name: add_imports
INSERT INTO imports BY NAME
SELECT $league AS league, unnest(from_json($entries, '[{
    "import_id": "TEXT", "file_name": "TEXT", "sha256": "TEXT", "imported_at": "TIMESTAMPTZ",
    "number": "INTEGER", "kind": "TEXT", "seasons": ["INTEGER"], "options": "JSON",
    "file_key": "TEXT", "withdraws": ["INTEGER"], "reading": "TEXT"
}]'), max_depth := 2);

-- name: delete_scrapes
DELETE FROM store.listings
WHERE league = $league AND source <> 'file' AND list_contains($seasons, season);
DELETE FROM source_standings WHERE league = $league AND list_contains($seasons, season);
DELETE FROM scrapes WHERE league = $league AND list_contains($seasons, season);

-- name: settings
INSERT INTO store.settings SELECT lower($odds_model), $now
WHERE lower($odds_model) <> coalesce(store.odds_model_at(NULL), '');

-- name: delete_runs
DELETE FROM runs WHERE list_contains($run_ids, run_id);
DELETE FROM checks WHERE list_contains($run_ids, run_id);

-- name: version_games
UPDATE game_versions v SET replaced_at = $now
WHERE league = $league AND list_contains($seasons, season) AND replaced_at IS NULL
    AND NOT EXISTS (
        FROM games g
        WHERE g.game_id = v.game_id AND g.season = v.season AND g.stage = v.stage
            AND g.home = v.home AND g.is_neutral = v.is_neutral AND g.has_margin = v.has_margin
            AND g.home_score = v.home_score AND g.away_score = v.away_score
    );
INSERT INTO game_versions BY NAME
SELECT * EXCLUDE (starts_at, is_non_conference), $now AS seen_at, $run_id AS run_id
FROM games
ANTI JOIN (FROM game_versions WHERE replaced_at IS NULL) USING (game_id)
WHERE league = $league AND list_contains($seasons, season) AND home_score IS NOT NULL
ORDER BY game_id;

-- name: add_snapshots
CREATE OR REPLACE TEMP TABLE changed AS
SELECT
    (SELECT coalesce(max(snapshot_id), 0) FROM store.snapshots)
        + row_number() OVER (ORDER BY position, season, model, as_of) AS snapshot_id,
    o.snapshot_id AS replaces, season, as_of, model, coalesce(o.version, 0) + 1 AS version,
    n.results_hash IS NULL AS is_retracted,
    CASE WHEN n.results_hash IS NULL THEN 'retracted'
        WHEN o.results_hash IS NULL THEN 'new'
        ELSE concat_ws(', ',
            CASE WHEN o.results_hash <> n.results_hash THEN 'results' END,
            CASE WHEN o.players_hash <> n.players_hash THEN 'players' END,
            CASE WHEN o.prior_hash <> n.prior_hash THEN 'prior' END,
            CASE WHEN o.parameters_hash <> n.parameters_hash THEN 'parameters' END)
    END AS reason,
    n.* EXCLUDE (season, as_of, model, position)
FROM new_snapshots n
FULL JOIN (
    FROM store.snapshots SEMI JOIN fitted USING (season, model)
    WHERE league = $league AND replaced_at IS NULL
) o USING (season, as_of, model)
WHERE o.results_hash IS DISTINCT FROM n.results_hash OR o.players_hash <> n.players_hash
    OR o.prior_hash <> n.prior_hash OR o.parameters_hash <> n.parameters_hash;
UPDATE store.snapshots SET replaced_at = $now WHERE snapshot_id IN (SELECT replaces FROM changed);
INSERT INTO store.snapshots BY NAME
SELECT * EXCLUDE (replaces), $league AS league, $now AS created_at, $run_id AS run_id
FROM changed
ORDER BY snapshot_id;

-- name: changed_snapshots
SELECT season, model, as_of, snapshot_id::INTEGER AS snapshot_id FROM changed;

-- name: add_odds
-- Odds are drawn outside the lock, so their ratings may have been replaced since, or another run
-- may have written the same odds.
CREATE OR REPLACE TEMP TABLE changed AS
SELECT
    (SELECT coalesce(max(odds_id), 0) FROM store.odds_snapshots)
        + row_number() OVER (ORDER BY season, as_of) AS odds_id,
    o.odds_id AS replaces, s.snapshot_id, season, as_of, model,
    (
        SELECT coalesce(max(version), 0) + 1 FROM store.odds_snapshots p
        WHERE p.league = $league AND p.season = n.season AND p.as_of = n.as_of
    ) AS version,
    n.rules_hash, n.rules_hash AS current_rules_hash, n.fixtures_hash, n.runs, n.has_earlier_season
FROM new_dates n
JOIN (FROM store.snapshots WHERE league = $league AND replaced_at IS NULL) s
    USING (season, as_of, model, results_hash, players_hash, prior_hash, parameters_hash)
LEFT JOIN (
    SELECT * EXCLUDE (model) FROM store.odds_snapshots WHERE league = $league AND replaced_at IS NULL
) o USING (season, as_of)
WHERE o.snapshot_id IS DISTINCT FROM s.snapshot_id
    OR o.rules_hash <> n.rules_hash OR o.runs <> n.runs
    OR (o.fixtures_hash <> n.fixtures_hash AND o.odds_id NOT IN (
        SELECT odds_id FROM store.current_odds WHERE NOT is_outdated));
UPDATE store.odds_snapshots SET replaced_at = $now WHERE odds_id IN (SELECT replaces FROM changed);
INSERT INTO store.odds_snapshots BY NAME
SELECT * EXCLUDE (replaces), $league AS league, $now AS created_at, $run_id AS run_id
FROM changed
ORDER BY odds_id;
INSERT INTO store.odds BY NAME
SELECT odds_id, n.* EXCLUDE (season, as_of)
FROM new_odds n JOIN changed USING (season, as_of)
ORDER BY odds_id, team;
INSERT INTO store.seed_odds BY NAME
SELECT odds_id, n.* EXCLUDE (season, as_of)
FROM new_seed_odds n JOIN changed USING (season, as_of)
ORDER BY odds_id, team, seed;
INSERT INTO store.round_odds BY NAME
SELECT odds_id, n.* EXCLUDE (season, as_of)
FROM new_round_odds n JOIN changed USING (season, as_of)
ORDER BY odds_id, team, round;
INSERT INTO store.series_odds BY NAME
SELECT odds_id, n.* EXCLUDE (season, as_of)
FROM new_series_odds n JOIN changed USING (season, as_of)
ORDER BY odds_id, position;
INSERT INTO store.stakes BY NAME
SELECT odds_id, n.* EXCLUDE (season, as_of)
FROM new_stakes n JOIN changed USING (season, as_of)
ORDER BY odds_id, game_id;
SELECT count(*) FROM changed;

-- name: current_rules
UPDATE store.odds_snapshots o SET current_rules_hash = n.rules_hash
FROM new_rules n
WHERE o.league = $league AND o.season = n.season AND o.as_of = n.as_of AND o.replaced_at IS NULL
    AND o.current_rules_hash IS DISTINCT FROM n.rules_hash;

-- name: retract_seasons
INSERT INTO store.snapshots BY NAME
SELECT (SELECT max(snapshot_id) FROM store.snapshots) + row_number() OVER () AS snapshot_id,
    league, season, as_of, model, version + 1 AS version, 'retracted' AS reason,
    true AS is_retracted, $now AS created_at, $run_id AS run_id
FROM store.snapshots
WHERE league = $league AND list_contains($seasons, season) AND replaced_at IS NULL
    AND NOT is_retracted;
UPDATE store.snapshots SET replaced_at = $now
WHERE league = $league AND list_contains($seasons, season) AND replaced_at IS NULL
    AND NOT is_retracted;

-- name: erase_history
-- Of every season, if none is named.
CREATE OR REPLACE TEMP TABLE erased AS
SELECT snapshot_id FROM store.snapshots
WHERE league = $league AND coalesce(season IN $seasons::INT[], true);
CREATE OR REPLACE TEMP TABLE erased_odds AS
SELECT odds_id FROM store.odds_snapshots WHERE snapshot_id IN (FROM erased);
DELETE FROM store.odds WHERE odds_id IN (FROM erased_odds);
DELETE FROM store.seed_odds WHERE odds_id IN (FROM erased_odds);
DELETE FROM store.round_odds WHERE odds_id IN (FROM erased_odds);
DELETE FROM store.series_odds WHERE odds_id IN (FROM erased_odds);
DELETE FROM store.stakes WHERE odds_id IN (FROM erased_odds);
DELETE FROM store.odds_snapshots WHERE odds_id IN (FROM erased_odds);
DELETE FROM store.ratings WHERE snapshot_id IN (FROM erased);
DELETE FROM store.player_ratings WHERE snapshot_id IN (FROM erased);
DELETE FROM store.snapshots WHERE snapshot_id IN (FROM erased);
DELETE FROM store.prediction_versions
WHERE league = $league AND coalesce(season IN $seasons::INT[], true);
DELETE FROM game_versions WHERE league = $league AND coalesce(season IN $seasons::INT[], true);
DELETE FROM checks WHERE league = $league AND coalesce(season IN $seasons::INT[], true);

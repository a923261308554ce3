-- The record of forecasts as they were published.

-- name: append
-- Day-ahead forecasts, and with $all_coming every one from a season's latest date.
CREATE OR REPLACE TEMP TABLE offered AS
WITH days AS (
    SELECT season, any_value(latest_date) AS latest,
        min(game_date) FILTER (game_date > latest_date) AS next_day
    FROM store.season_states JOIN games USING (league, season)
    WHERE league = $league AND list_contains($seasons, season)
    GROUP BY season
)
SELECT p.* EXCLUDE (is_last), game_date, stage, home, away, is_neutral
FROM store.predictions p JOIN games USING (league, season, game_id) JOIN days USING (season)
WHERE league = $league
    AND (as_of = game_date - 1 OR as_of = latest AND ($all_coming OR game_date <= coalesce(next_day, latest)));
UPDATE store.prediction_versions v SET replaced_at = $now
WHERE league = $league AND list_contains($seasons, season) AND replaced_at IS NULL AND (
    game_id NOT IN (SELECT game_id FROM games WHERE league = $league)
    OR EXISTS (
        FROM offered n
        WHERE n.game_id = v.game_id AND n.model = v.model AND n.as_of = v.as_of
            AND (n.season, n.stage, n.home, n.is_neutral, n.is_next, n.home_win_probability,
                n.draw_probability, n.home_margin, n.margin_sd, n.total_points)
            IS DISTINCT FROM (v.season, v.stage, v.home, v.is_neutral, v.is_next, v.home_win_probability,
                v.draw_probability, v.home_margin, v.margin_sd, v.total_points)
    )
);
INSERT INTO store.prediction_versions BY NAME
SELECT n.*, coalesce(v.version, 0) + 1 AS version, $now AS created_at, $run_id AS run_id
FROM offered n
LEFT JOIN (
    SELECT game_id, model, as_of, max(version) AS version, bool_or(replaced_at IS NULL) AS stands
    FROM store.prediction_versions
    WHERE league = $league AND list_contains($seasons, season)
        AND (as_of = game_date - 1 OR as_of IN (SELECT latest_date FROM store.season_states))
    GROUP BY ALL
) v USING (game_id, model, as_of)
WHERE stands IS NOT true
ORDER BY season, model, as_of, game_id;
DROP TABLE offered;

-- name: seasons_behind
-- Those that a backfill left with forecasts of coming games that are not in the ledger.
WITH latest AS (SELECT season, latest_date AS as_of FROM store.season_states WHERE league = $league)
SELECT DISTINCT season
FROM (FROM store.predictions JOIN latest USING (season, as_of) JOIN games USING (league, season, game_id))
ANTI JOIN (
    FROM store.prediction_versions JOIN latest USING (season, as_of) WHERE replaced_at IS NULL
) USING (game_id, model, as_of)
WHERE league = $league;

-- The record of forecasts as they were published.

-- name: append
-- Day-ahead forecasts, and with $all_coming every one from a season's latest date. They are worked
-- out for each statement, since a table of a long history's would be slower, and large.
CREATE OR REPLACE TEMP MACRO offered(of_league, years, all_coming) AS TABLE
WITH listed AS (
    SELECT game_id, game_date, stage, home, away, is_neutral, latest_date AS latest,
        min(game_date) FILTER (game_date > latest_date) OVER (PARTITION BY season) AS next_day
    FROM games JOIN store.season_states USING (league, season)
    WHERE league = of_league AND season IN years
)
SELECT * EXCLUDE (is_last, latest, next_day)
FROM store.predictions JOIN listed USING (game_id)
WHERE league = of_league AND season IN years
    AND (as_of = game_date - 1 OR as_of = latest AND (all_coming OR game_date <= coalesce(next_day, latest)));
UPDATE store.prediction_versions SET replaced_at = $now
WHERE league = $league AND season IN $seasons AND replaced_at IS NULL
    AND game_id NOT IN (SELECT game_id FROM games WHERE league = $league);
UPDATE store.prediction_versions v SET replaced_at = $now
FROM offered($league, $seasons, $all_coming) n
WHERE v.league = $league AND v.season IN $seasons AND v.replaced_at IS NULL
    AND n.game_id = v.game_id AND n.model = v.model AND n.as_of = v.as_of
    AND (n.season, n.stage, n.home, n.is_neutral, n.is_next, n.home_win_probability,
        n.draw_probability, n.home_margin, n.margin_sd, n.total_points)
    IS DISTINCT FROM (v.season, v.stage, v.home, v.is_neutral, v.is_next, v.home_win_probability,
        v.draw_probability, v.home_margin, v.margin_sd, v.total_points);
INSERT INTO store.prediction_versions BY NAME
SELECT n.*, coalesce(v.version, 0) + 1 AS version, $now AS created_at, $run_id AS run_id
FROM offered($league, $seasons, $all_coming) n
LEFT JOIN (
    SELECT game_id, model, as_of, max(version) AS version, bool_or(replaced_at IS NULL) AS stands
    FROM store.prediction_versions
    WHERE league = $league AND season IN $seasons
        AND (as_of = game_date - 1 OR as_of IN (SELECT latest_date FROM store.season_states))
    GROUP BY ALL
) v USING (game_id, model, as_of)
WHERE stands IS NOT true;

-- name: seasons_behind
-- Those that a backfill left with forecasts of coming games that are not in the ledger.
WITH coming AS (
    SELECT league, season, game_id, latest_date AS as_of
    FROM games JOIN store.season_states USING (league, season)
    WHERE league = $league AND home_score IS NULL
)
SELECT DISTINCT season
FROM (FROM store.predictions JOIN coming USING (league, season, game_id, as_of))
ANTI JOIN (
    FROM store.prediction_versions SEMI JOIN coming USING (game_id, as_of) WHERE replaced_at IS NULL
) USING (game_id, model, as_of);

-- What `status` reports.

-- name: overdue
-- Results are due by the second morning after a game. A run with --today sets the clock.
WITH clock AS (
    SELECT arg_max(today + floor((epoch(now()) - epoch(started_at)) / 86400)::INT, started_at) AS today
    FROM runs
    WHERE command IN ('nightly', 'backfill') OR NOT EXISTS (FROM scrapes)
)
SELECT league, season, count(*) AS games, min(game_date) AS first_date
FROM games, clock
WHERE home_score IS NULL AND game_date <= coalesce($today, today) - 2
    AND (league, season) IN (SELECT (league, max(season)) FROM teams GROUP BY league)
GROUP BY league, season
ORDER BY league;

-- name: recent_runs
FROM runs
QUALIFY row_number() OVER (ORDER BY started_at DESC) <= 5
    OR row_number() OVER (PARTITION BY command ORDER BY started_at DESC) = 1
ORDER BY started_at;

-- name: latest_checks
SELECT league, season, name, outcome, detail, checked_at
FROM checks
QUALIFY row_number() OVER (PARTITION BY league, season, name ORDER BY checked_at DESC) = 1;

-- name: seasons_with_odds
SELECT DISTINCT league, season FROM store.current_odds;

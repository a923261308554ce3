-- What the report shows. Nothing here reads a result dated after $day.

-- name: teams
SELECT team, name, conference, has_full_schedule
FROM teams WHERE league = $league AND season = $season
ORDER BY team;

-- name: progress
SELECT year(min(game_date)) AS first_year, count(*) FILTER (is_past) AS played,
    count(*) FILTER (is_past AND has_margin) AS with_margins,
    count(*) FILTER (is_past AND stage IN ('play_in', 'playoff')) AS postseason,
    count(*) FILTER (home_score IS NOT NULL AND game_date > $day) = 0 AS is_latest
FROM (SELECT *, home_score IS NOT NULL AND game_date <= $day AS is_past FROM games)
WHERE league = $league AND season = $season;

-- name: snapshots
SELECT snapshot_id, model, $day - as_of AS days_ago, unit, is_regularized,
    home_advantage * points_per_unit AS home_points
FROM store.snapshots
WHERE league = $league AND season = $season AND as_of <= $day
    AND replaced_at IS NULL AND NOT is_retracted
ORDER BY as_of;

-- name: ratings
-- Whole numbers keep the page small: tenths of a point, and thousandths of the model's unit.
SELECT s.model, $day - as_of AS days_ago, team, rank, wins, losses, draws,
    round(10 * rating * points_per_unit)::BIGINT AS points,
    round(10 * 1.959964 * std_error * points_per_unit)::BIGINT AS reach,
    round(1000 * rating)::BIGINT AS rating
FROM store.ratings JOIN store.snapshots s USING (snapshot_id)
WHERE league = $league AND season = $season AND as_of <= $day AND replaced_at IS NULL;

-- name: talent
SELECT team, p.mean * points_per_unit AS prior, p.std_dev * points_per_unit AS prior_spread,
    rating * points_per_unit AS posterior, std_error * points_per_unit AS posterior_spread
FROM store.snapshots s
JOIN store.ratings USING (snapshot_id)
JOIN priors p USING (league, season, model, team)
WHERE league = $league AND season = $season AND as_of = $day AND s.model = $model
    AND replaced_at IS NULL AND p.mean IS NOT NULL
ORDER BY team;

-- name: matrix
FROM win_matrix($day, league := $league);

-- name: schedule
SELECT team, played_strength, remaining_strength
FROM schedule_strength($day, model := $model, league := $league)
ORDER BY team;

-- name: luck
SELECT team, wins, deserved_wins, luck FROM luck($day, league := $league) ORDER BY team;

-- name: series
SELECT max(game_date) AS last_game, team, opponent,
    count(*) FILTER (win = 1) AS wins, count(*) FILTER (win = 0) AS losses
FROM results
WHERE league = $league AND season = $season AND game_date <= $day AND win IS NOT NULL
    AND stage IN ('play_in', 'playoff')
GROUP BY stage, team, opponent
HAVING (wins, opponent) > (losses, team)
ORDER BY last_game DESC, team;

-- name: odds_snapshot
SELECT odds_id, model, runs, is_outdated, has_earlier_season
FROM store.current_odds WHERE league = $league AND season = $season AND as_of = $day;

-- name: odds
SELECT o.*, coalesce(wins, 0) AS wins, coalesce(losses, 0) AS losses, draws,
    (SELECT list((probability, is_settled) ORDER BY seed) FROM store.seed_odds s
        WHERE s.odds_id = $odds_id AND s.team = o.team) AS seeds,
    (SELECT list((probability, is_settled) ORDER BY round) FROM store.round_odds r
        WHERE r.odds_id = $odds_id AND r.team = o.team) AS rounds,
    (SELECT list(round_name ORDER BY round) FROM store.round_odds r
        WHERE r.odds_id = $odds_id AND r.team = o.team) AS round_names
FROM store.odds o
LEFT JOIN (FROM standings WHERE league = $league AND season = $season AND as_of = $day) USING (team)
WHERE odds_id = $odds_id
ORDER BY team;

-- name: series_odds
FROM series_odds WHERE league = $league AND season = $season AND as_of = $day ORDER BY position;

-- name: odds_paths
SELECT team, list($day - as_of ORDER BY as_of) AS days_ago,
    list(round(1000 * p_playoffs)::INT ORDER BY as_of) AS playoffs,
    list(round(1000 * p_title)::INT ORDER BY as_of) AS title
FROM odds WHERE league = $league AND season = $season AND as_of <= $day
GROUP BY team
ORDER BY team;

-- name: sources
WITH used AS (
    SELECT source, count(*) FILTER (home_score IS NOT NULL AND game_date <= $day) AS results
    FROM games WHERE league = $league AND season = $season GROUP BY source
)
SELECT source, results, is_forced, fetched_at
FROM used LEFT JOIN (FROM scrapes WHERE league = $league AND season = $season) USING (source)
ORDER BY source;

-- name: files
SELECT file_name, max(imported_at) AS imported_at
FROM imports
WHERE league = $league AND file_name IN (
    SELECT file_name FROM store.listings
    WHERE league = $league AND game_date BETWEEN
        (SELECT min(game_date) FROM games WHERE league = $league AND season = $season)
        AND (SELECT max(game_date) FROM games WHERE league = $league AND season = $season)
)
GROUP BY file_name
ORDER BY imported_at DESC, file_name;

-- name: checks
SELECT name, arg_max(outcome, checked_at) AS outcome
FROM checks WHERE league = $league AND season = $season
GROUP BY name
ORDER BY name;

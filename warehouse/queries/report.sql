-- What the report shows. Nothing here reads a result dated after $day.

-- name: teams
SELECT team, name, conference, is_member, coalesce(aliases, []) AS aliases
FROM teams
LEFT JOIN (
    SELECT league, season, team, list(alias ORDER BY alias) AS aliases FROM team_aliases GROUP BY ALL
) USING (league, season, team)
WHERE league = $league AND season = $season
ORDER BY is_member DESC, team;

-- name: progress
SELECT year(min(game_date)) AS first_year, count(*) FILTER (is_past) AS played,
    count(*) FILTER (is_past AND has_margin) AS with_margins,
    count(*) FILTER (is_past AND home_score = away_score) AS draws,
    min(game_date) FILTER (is_past AND stage IN ('play_in', 'playoff')) AS postseason_from,
    count(*) FILTER (home_score IS NOT NULL AND game_date > $day) = 0 AS is_latest
FROM (SELECT *, home_score IS NOT NULL AND game_date <= $day AS is_past FROM games)
WHERE league = $league AND season = $season;

-- name: snapshots
SELECT snapshot_id, model, $day - as_of AS days_ago, unit, is_regularized, points_per_unit,
    home_advantage * if($in_points, points_per_unit, 1) AS home
FROM store.snapshots
WHERE league = $league AND season = $season AND as_of <= $day
    AND replaced_at IS NULL AND NOT is_retracted
ORDER BY as_of;

-- name: ratings
SELECT s.model, $day - as_of AS days_ago, team, rank, wins, losses, draws, rating,
    rating * if($in_points, points_per_unit, 1) AS value,
    1.959964 * std_error * if($in_points, points_per_unit, 1) AS reach
FROM store.ratings JOIN store.snapshots s USING (snapshot_id)
WHERE league = $league AND season = $season AND as_of <= $day AND replaced_at IS NULL;

-- name: talent
SELECT team, p.mean * scale AS prior, p.std_dev * scale AS prior_spread,
    rating * scale AS posterior, std_error * scale AS posterior_spread,
    1.959964 * prior_spread AS prior_reach, 1.959964 * posterior_spread AS posterior_reach
FROM (SELECT *, if($in_points, points_per_unit, 1) AS scale FROM store.snapshots) s
JOIN store.ratings USING (snapshot_id)
JOIN priors p USING (league, season, model, team)
WHERE league = $league AND season = $season AND as_of = $day AND s.model = $model
    AND replaced_at IS NULL AND p.mean IS NOT NULL
ORDER BY rating DESC, team;

-- name: schedule
SELECT team, played_strength, remaining_strength
FROM schedule_strength($day, model := $model, league := $league)
ORDER BY team;

-- name: luck
SELECT team, wins, deserved_wins, luck FROM luck($day, league := $league) ORDER BY team;

-- name: series
SELECT max(game_date) AS last_game, team, opponent, count(*) FILTER (win = 1) AS wins,
    count(*) FILTER (win = 0) AS losses, count(*) FILTER (win = 0.5) AS draws
FROM results
WHERE league = $league AND season = $season AND game_date <= $day AND win IS NOT NULL
    AND stage IN ('play_in', 'playoff')
GROUP BY stage, team, opponent
HAVING (wins, opponent) > (losses, team)
ORDER BY last_game DESC, team, wins;

-- name: odds_snapshot
SELECT odds_id, model, runs, is_outdated, has_earlier_season
FROM store.current_odds WHERE league = $league AND season = $season AND as_of = $day;

-- name: odds_state
-- A load leaves no hash of the fixtures where the season cannot be simulated.
SELECT coalesce(bool_or(rules_from <= $day), false) AS has_begun,
    coalesce(bool_or(latest_date IS NULL OR fixtures_hash IS NOT NULL), true) AS can_have_odds,
    EXISTS (FROM brackets WHERE league = $league AND season = $season) AS has_bracket
FROM store.season_states WHERE league = $league AND season = $season;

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
SELECT team, $day - as_of AS days_ago, p_playoffs, is_playoffs_settled, p_title, is_title_settled
FROM odds WHERE league = $league AND season = $season AND as_of <= $day;

-- name: results
-- With each side's wins over the other through that date, which are those of `win_matrix`.
WITH met AS (
    SELECT game_id, team,
        sum(if(stage = 'cup_final', 0, win)) OVER (PARTITION BY team, opponent ORDER BY game_date) AS wins
    FROM results WHERE league = $league AND season = $season AND win IS NOT NULL
)
SELECT g.game_id, game_date, stage, home, away, is_neutral, home_score, away_score, has_margin,
    h.wins AS home_wins, a.wins AS away_wins
FROM games g
JOIN met h ON h.game_id = g.game_id AND h.team = home
JOIN met a ON a.game_id = g.game_id AND a.team = away
WHERE game_date <= $day
ORDER BY game_date, g.game_id;

-- name: coming
-- Each team's next few games that have a forecast, which on a past date is one.
WITH listed AS (
    SELECT game_id, game_date, stage, host AS home, guest AS away, is_neutral, home_win_probability,
        draw_probability, home_margin
    FROM store.forecasts_of($league, $season, $model, $day, NULL)
), soonest AS (
    SELECT game_id FROM (SELECT game_id, game_date, unnest([home, away]) AS team FROM listed)
    QUALIFY row_number() OVER (PARTITION BY team ORDER BY game_date, game_id) <= $most
)
FROM listed SEMI JOIN soonest USING (game_id) ORDER BY game_date, game_id;

-- name: players
-- Last season's players linger with next to no minutes until they are seen elsewhere.
SELECT team, name, value, minutes, usual_minutes, p_plays
FROM store.players_in($snapshot_id, $league)
WHERE minutes >= 0.5 OR (team, player_id) IN (
    SELECT (team, player_id) FROM player_games
    WHERE league = $league AND season = $season AND game_date <= $day
)
ORDER BY usual_minutes DESC, player_id;

-- name: champion
FROM champions WHERE league = $league AND season = $season AND last_date <= $day;

-- name: best_record
SELECT team, wins, losses, draws
FROM standings JOIN teams USING (league, season, team)
WHERE league = $league AND season = $season AND as_of = $day AND is_member
    AND wins + losses + draws > 0
QUALIFY rank() OVER (ORDER BY (wins + draws / 2) / (wins + losses + draws) DESC, wins DESC) = 1
ORDER BY team;

-- name: imported
SELECT DISTINCT name FROM imported_forecasts WHERE league = $league ORDER BY name;

-- name: seasons
SELECT season, day
FROM seasons
LEFT JOIN (
    SELECT league, season, max(as_of) AS day FROM store.snapshots
    WHERE list_contains($models, model) AND replaced_at IS NULL AND NOT is_retracted GROUP BY ALL
) USING (league, season)
WHERE league = $league AND (day IS NOT NULL OR played = 0)
ORDER BY season DESC;

-- name: stakes
FROM stakes_as_of($day, league := $league) WHERE season = $season AND as_of = $day;

-- name: conference_records
SELECT conference, team, wins, losses, draws,
    {wins: conference_wins, losses: conference_losses, draws: conference_draws} AS inside
FROM standings JOIN teams USING (league, season, team)
WHERE league = $league AND season = $season AND as_of = $day AND conference_wins IS NOT NULL
    AND conference IS NOT NULL
ORDER BY (conference_wins + conference_draws / 2)
        / greatest(conference_wins + conference_losses + conference_draws, 1) DESC,
    conference_wins - conference_losses DESC, wins - losses DESC, team;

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

-- What the commands and the Python API show.

-- name: snapshot
SELECT snapshot_id, season, as_of, model, version, unit, home_advantage, is_regularized,
    margin_per_unit IS NOT NULL AS has_margins
FROM store.snapshots
WHERE league = $league AND list_contains($models, model) AND NOT is_retracted
    AND store.stood_at(created_at, replaced_at, $known_at)
    AND as_of <= $day AND season = coalesce($season, season)
ORDER BY as_of DESC, season DESC, list_position($models, model)
LIMIT 1;

-- name: odds_snapshot
SELECT odds_id, season, as_of, model, version, runs, is_outdated, has_earlier_season, rules_hash
FROM store.odds_on($day, $league, $known_at)
WHERE season = $season AND as_of = $day;

-- name: regular_season_end
SELECT coalesce(last_regular_result, last_result, first_game - 1)
FROM seasons WHERE league = $league AND season = $season;

-- name: seasons
SELECT s.*, source, is_forced
FROM seasons s LEFT JOIN scrapes USING (league, season)
ORDER BY league, season;

-- name: models
SELECT DISTINCT model FROM store.snapshots ORDER BY model;

-- name: teams
SELECT code, coalesce(name, code)
FROM store.teams_at($known_at) LEFT JOIN teams ON league = in_league AND season = in_season AND team = code
WHERE in_league = $league AND in_season = $season;

-- name: former_codes
SELECT todays_code, code
FROM store.former_codes JOIN store.teams_at($known_at) USING (code)
WHERE league = $league AND in_league = $league AND season = $season AND in_season = $season;

-- name: outsiders
SELECT team FROM teams WHERE league = $league AND season = $season AND NOT is_member;

-- name: aliases
SELECT DISTINCT alias, team FROM team_aliases WHERE league = $league ORDER BY ALL;

-- name: conferences
SELECT conference, list(team) FROM teams
WHERE league = $league AND season = $season AND conference IS NOT NULL
GROUP BY conference;

-- name: odds_model
SELECT store.odds_model_at($known_at);

-- name: ratings
SELECT league, season, as_of, model, version, team, coalesce(name, team) AS name, rank, rating,
    std_error, points, home_advantage, wins, losses, draws, is_regularized, offence, defence
FROM store.rating_rows LEFT JOIN teams USING (league, season, team)
WHERE snapshot_id = $snapshot_id AND ($all_teams OR coalesce(is_member, true))
ORDER BY rank, CASE WHEN rank IS NULL THEN rating END DESC, team;

-- name: standings
SELECT league, season, as_of, team, name, conference, seed, wins, losses, draws, tiebreak, division,
    s.* EXCLUDE (league, season, as_of, team, seed, wins, losses, draws, tiebreak)
FROM standings s JOIN teams USING (league, season, team)
WHERE league = $league AND season = $season AND as_of = $day AND ($all_teams OR is_member)
ORDER BY
    -- Seeds that repeat run within conferences, and those that repeat there within divisions.
    CASE WHEN count(DISTINCT seed) OVER () < count(seed) OVER () THEN conference END,
    CASE WHEN count(DISTINCT (conference, seed)) FILTER (seed > 0) OVER () < count(seed) OVER () THEN division END,
    seed,
    CASE WHEN $by_conference THEN (conference_wins + conference_draws / 2)
        / greatest(conference_wins + conference_losses + conference_draws, 1) END DESC,
    CASE WHEN $by_conference THEN conference_wins - conference_losses END DESC,
    (wins + draws / 2) / greatest(wins + losses + draws, 1) DESC, wins DESC, team;

-- name: odds_by_team
SELECT league, season, as_of, model, version, team, coalesce(name, team) AS name, conference,
    o.* EXCLUDE (odds_id, team), runs, $is_outdated AS is_outdated, has_earlier_season
FROM store.odds o JOIN store.odds_snapshots USING (odds_id) LEFT JOIN teams USING (league, season, team)
WHERE odds_id = $odds_id
ORDER BY p_title DESC, p_finals DESC, p_playoffs DESC, expected_wins DESC, team;

-- name: odds_by_seed
SELECT league, season, as_of, model, version, team, coalesce(name, team) AS name, conference,
    o.* EXCLUDE (odds_id, team), runs, $is_outdated AS is_outdated, has_earlier_season
FROM store.seed_odds o JOIN store.odds_snapshots USING (odds_id) LEFT JOIN teams USING (league, season, team)
LEFT JOIN (SELECT team, seed_group FROM store.odds WHERE odds_id = $odds_id) USING (team)
WHERE odds_id = $odds_id
-- Odds from format 1 name no group.
ORDER BY CASE WHEN max(seed) OVER () < count(DISTINCT team) OVER () THEN coalesce(seed_group, conference) END,
    sum(seed * probability) OVER (PARTITION BY team), team, seed;

-- name: odds_by_round
SELECT league, season, as_of, model, version, team, coalesce(name, team) AS name, conference,
    o.* EXCLUDE (odds_id, team), runs, $is_outdated AS is_outdated, has_earlier_season
FROM store.round_odds o JOIN store.odds_snapshots USING (odds_id) LEFT JOIN teams USING (league, season, team)
WHERE odds_id = $odds_id
ORDER BY sum(probability) OVER (PARTITION BY team) DESC, team, round;

-- name: resumes
FROM resumes($day, league := $league) WHERE season = $season;

-- name: matrix
FROM win_matrix($day, league := $league);

-- name: games
SELECT * FROM games
WHERE league = $league AND season = coalesce($season, season)
ORDER BY game_date, game_id;

-- name: matchup
SELECT $league AS league, as_of, $model AS model, $home AS home, $away AS away, is_neutral,
    * EXCLUDE (as_of, is_neutral)
FROM matchup(
    $home, $away, $day, model := $model, league := $league, neutral := $neutral, known_at := $known_at
);

-- name: series_terms
-- In log-odds, for playoff games that are not listed.
SELECT gap * coalesce(playoff_stretch, 1) * logit_per_unit AS gap,
    (home_advantage + coalesce(playoff_home, 0)) * logit_per_unit AS home_edge,
    sqrt(variance) * logit_per_unit AS spread,
    (
        SELECT count(conference) = 2 AND count(DISTINCT conference) = 1 FROM teams t
        WHERE t.league = p.league AND t.season = p.season AND team IN ($home, $away)
    ) AS is_inside
FROM store.pair_on($day, $model, $league, $known_at, $home, $away) p;

-- name: in_postseason
-- A row once no regular game is left to play, or another kind has been played or is next.
SELECT true FROM games WHERE league = $league AND season = $season
HAVING coalesce(min(game_date) FILTER (stage IN ('play_in', 'playoff')) <= $day, false)
    OR coalesce(arg_min(stage, game_date) FILTER (game_date > $day), 'playoff') <> 'regular';

-- name: next_games
FROM predictions_as_of($day, model := $model, league := $league, known_at := $known_at)
QUALIFY game_date <= coalesce(min(game_date) FILTER (game_date > as_of) OVER (), as_of)
ORDER BY game_date, game_id;

-- name: versions
SELECT snapshot_id, version, reason, created_at, run_id, is_retracted
FROM store.snapshots
WHERE league = $league AND model = $model AND season = $season AND as_of = $day
ORDER BY version;

-- name: differences
WITH former AS (
    SELECT code AS team, todays_code FROM store.former_codes
    WHERE $are_versions AND league = $league AND season = $season
), rated AS NOT MATERIALIZED (
    SELECT * REPLACE (coalesce(todays_code, team) AS team) FROM store.rating_rows LEFT JOIN former USING (team)
)
SELECT team, name, b.rank, a.rank - b.rank AS rank_change, b.rating,
    b.rating - a.rating AS rating_change, b.points - a.points AS points_change
FROM (FROM rated WHERE snapshot_id = $before) a
FULL JOIN (FROM rated WHERE snapshot_id = $after) b USING (league, team)
LEFT JOIN (FROM teams WHERE league = $league AND season = $season) t USING (league, team)
WHERE $all_teams OR coalesce(is_member, false)
ORDER BY abs(rating_change) DESC NULLS LAST, team;

-- name: last_ten
-- Of all the games that count in a snapshot's record, and so of the postseason too.
WITH recent AS (
    SELECT team, win FROM results
    WHERE league = $league AND season = $season AND game_date <= $day AND stage <> 'cup_final'
        AND win IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY team ORDER BY game_date DESC, game_id DESC) <= 10
)
SELECT team, conference, count(*) FILTER (win = 1) AS last_ten_wins,
    count(*) FILTER (win = 0) AS last_ten_losses, count(*) FILTER (win = 0.5) AS last_ten_draws
FROM teams LEFT JOIN recent USING (team)
WHERE league = $league AND season = $season
GROUP BY ALL;

-- name: changed_results
-- The results through a date that differ between two moments.
WITH former AS (
    FROM store.former_codes WHERE league = $league AND season = $season
), recoded AS (
    SELECT v.* REPLACE (coalesce(h.todays_code, home) AS home, coalesce(a.todays_code, away) AS away)
    FROM game_versions v LEFT JOIN former h ON h.code = home LEFT JOIN former a ON a.code = away
), known AS (
    SELECT *, format('{} {} at {} {}', away, away_score, home, home_score)
            || if(is_neutral, ' (neutral)', '') || if(stage = 'regular', '', ' (' || stage || ')') AS line,
        seen_at <= $before AND coalesce(replaced_at > $before, true) AS stood_before,
        seen_at <= $after AND coalesce(replaced_at > $after, true) AS stood_after
    FROM recoded
    WHERE league = $league AND season = $season AND game_date <= $day
)
SELECT game_date, any_value(line) FILTER (stood_before) AS was,
    any_value(line) FILTER (stood_after) AS became
FROM known
GROUP BY game_date, store.meeting(league, game_id, home, away)
HAVING was IS DISTINCT FROM became
ORDER BY min(game_id);

-- name: imports
SELECT import_id, league, file_name, kind, seasons, options, imported_at, file_key, sha256,
    options ->> 'name' AS name
FROM imports
WHERE league = coalesce($league, league)
ORDER BY imported_at, number;

-- name: held_seasons
SELECT season, sum(is_game)::INT
FROM (
    SELECT league, season, 1 AS is_game FROM games
    UNION ALL SELECT league, unnest(seasons), 0 FROM imports WHERE kind <> 'games'
    UNION ALL SELECT league, season, 0 FROM roster_moves
    UNION ALL SELECT league, season, 0 FROM checks
    UNION ALL SELECT league, season, 0 FROM store.snapshots
)
WHERE league = $league AND season = coalesce($season, season)
GROUP BY season;

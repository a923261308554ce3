-- The odds of the latest date through `d` that had any: today's, or those that stood at a time.
CREATE OR REPLACE MACRO store.odds_on(d, of_league, at_time) AS TABLE
WITH stood AS (
    SELECT o.odds_id, o.as_of, o.season, c.is_outdated
    FROM store.odds_snapshots o JOIN store.current_odds c ON c.odds_id = o.odds_id
    WHERE at_time IS NULL AND o.league = lower(of_league)
    UNION ALL
    SELECT o.odds_id, o.as_of, o.season, s.snapshot_id <> o.snapshot_id
    FROM store.odds_snapshots o
    JOIN store.snapshots s
        ON s.league = o.league AND s.season = o.season AND s.as_of = o.as_of AND s.model = o.model
    WHERE at_time IS NOT NULL AND o.league = lower(of_league) AND NOT s.is_retracted
        AND store.stood_at(o.created_at, o.replaced_at, at_time)
        AND store.stood_at(s.created_at, s.replaced_at, at_time)
)
SELECT s.*, x.is_outdated
FROM (
    FROM stood t WHERE t.as_of BETWEEN d::DATE - $most_days_back AND d::DATE
    ORDER BY t.as_of DESC, t.season DESC LIMIT 1
) x
JOIN store.odds_snapshots s ON s.odds_id = x.odds_id;

CREATE OR REPLACE MACRO odds_as_of(d, league := 'nba', known_at := NULL) AS TABLE
SELECT s.league, s.season, s.as_of, s.model, s.version,
    o.* EXCLUDE (odds_id, p_avoid_play_in, is_avoid_play_in_settled, p_division, is_division_settled, seed_group),
    s.runs, s.is_outdated,
    p_avoid_play_in, is_avoid_play_in_settled, p_division, is_division_settled, seed_group, s.has_earlier_season
FROM store.odds_on(d, league, known_at) s JOIN store.odds o ON o.odds_id = s.odds_id
ORDER BY o.p_title DESC, o.p_playoffs DESC, o.team;

CREATE OR REPLACE MACRO seed_odds_as_of(d, league := 'nba', known_at := NULL) AS TABLE
SELECT s.league, s.season, s.as_of, s.model, s.version, o.* EXCLUDE (odds_id)
FROM store.odds_on(d, league, known_at) s JOIN store.seed_odds o ON o.odds_id = s.odds_id
ORDER BY o.team, o.seed;

CREATE OR REPLACE MACRO round_odds_as_of(d, league := 'nba', known_at := NULL) AS TABLE
SELECT s.league, s.season, s.as_of, s.model, s.version, o.* EXCLUDE (odds_id)
FROM store.odds_on(d, league, known_at) s JOIN store.round_odds o ON o.odds_id = s.odds_id
ORDER BY o.team, o.round;

CREATE OR REPLACE MACRO stakes_as_of(d, league := 'nba', known_at := NULL) AS TABLE
SELECT s.league, s.season, s.as_of, s.model, s.version, o.* EXCLUDE (odds_id)
FROM store.odds_on(d, league, known_at) s JOIN store.stakes o ON o.odds_id = s.odds_id
ORDER BY o.game_date, o.game_id;

CREATE OR REPLACE VIEW seasons AS
SELECT league, season, min(game_date) AS first_game,
    max(game_date) FILTER (home_score IS NOT NULL AND stage = 'regular') AS last_regular_result,
    max(game_date) FILTER (home_score IS NOT NULL) AS last_result,
    count(home_score) AS played, count(*) - count(home_score) AS scheduled
FROM games
GROUP BY league, season;

CREATE OR REPLACE VIEW results AS
SELECT game_id, g.league, season, game_date, stage, home AS team, away AS opponent,
    CASE WHEN is_neutral THEN 0 ELSE 1 END AS venue, home_score AS score,
    away_score AS opponent_score, (sign(home_score - away_score) + 1) / 2 AS win
FROM games g
UNION ALL
SELECT game_id, g.league, season, game_date, stage, away, home,
    CASE WHEN is_neutral THEN 0 ELSE -1 END, away_score,
    home_score, (sign(away_score - home_score) + 1) / 2
FROM games g;

CREATE OR REPLACE VIEW postponements AS
SELECT g.league, g.season, old_game_id, old_date, game_id, game_date, g.home, g.away
FROM store.lapsed_fixtures JOIN games g USING (game_id);

-- A team's code can change, but versions keep the one that they had. It is then one of its names.
CREATE OR REPLACE VIEW store.former_codes AS
SELECT t.league, t.season, a.alias AS code, min(t.team) AS todays_code
FROM teams t
JOIN (SELECT DISTINCT league, alias, team FROM team_aliases) a USING (league, team)
ANTI JOIN teams o ON o.league = t.league AND o.season = t.season AND o.team = a.alias
GROUP BY ALL HAVING count(*) = 1;

-- What tells a day's games apart, whatever the codes in their ids.
CREATE OR REPLACE MACRO store.meeting(league, game_id, home, away) AS
[least(home, away), greatest(home, away), split_part(game_id[length(league) + 13:], '/', 3)];

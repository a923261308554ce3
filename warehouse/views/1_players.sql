CREATE OR REPLACE VIEW players AS
SELECT league, player_id, any_value(name) AS name, arg_max(team, game_date) AS team,
    min(season) AS first_season, max(season) AS last_season
FROM player_games
GROUP BY league, player_id;

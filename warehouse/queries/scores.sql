-- name: played
-- With $published, only what was written or imported before the tip-off or, where that is unknown,
-- before the game's day began.
WITH played AS (
    SELECT *, coalesce(starts_at, timezone($time_zone, game_date::TIMESTAMP)) AS deadline
    FROM games
    WHERE league = $league AND home_score IS NOT NULL AND coalesce(season IN $seasons::INT[], true)
), in_advance AS (
    SELECT v.* REPLACE (todays_id AS game_id), todays_home = g.home AS is_same_way
    FROM store.published_forecasts v JOIN played g ON g.game_id = todays_id
    WHERE $published AND created_at < deadline
    QUALIFY row_number() OVER (PARTITION BY todays_id, model ORDER BY created_at DESC, as_of DESC) = 1
), forecasts AS (
    SELECT game_id, model, home_win_probability, draw_probability, home_margin, total_points
    FROM store.predictions WHERE league = $league AND is_last AND NOT $published
    UNION ALL
    SELECT game_id, model,
        if(is_same_way, home_win_probability, 1 - home_win_probability - coalesce(draw_probability, 0)),
        draw_probability, if(is_same_way, home_margin, -home_margin), total_points
    FROM in_advance
    UNION ALL
    SELECT game_id, name, home_win_probability, draw_probability, home_margin, total_points
    FROM imported_forecasts f
    JOIN played USING (league, game_id)
    JOIN imports i ON i.league = f.league AND i.number = f.first_import
    WHERE NOT $published OR imported_at < deadline
)
SELECT season, game_date, is_neutral, f.*, (sign(home_score - away_score) + 1) / 2 AS outcome,
    if(has_margin, home_score::DOUBLE - away_score, NULL) AS margin,
    if(has_margin, home_score::DOUBLE + away_score, NULL) AS total
FROM forecasts f JOIN played USING (game_id);

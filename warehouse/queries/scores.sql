-- name: played
-- With $published, ours are the last that were written before the tip-off or, where that is
-- unknown, before the game's day began.
WITH played AS (
    FROM games
    WHERE league = $league AND home_score IS NOT NULL AND coalesce(season IN $seasons::INT[], true)
), in_advance AS (
    SELECT game_id, model, v.home = g.home AS is_same_way, COLUMNS('probability|margin$|total')
    FROM (SELECT * EXCLUDE (margin_sd) FROM store.prediction_versions WHERE $published) v
    JOIN (SELECT * EXCLUDE (has_margin) FROM played) g USING (game_id)
    WHERE created_at < coalesce(starts_at, timezone($time_zone, g.game_date::TIMESTAMP))
    QUALIFY row_number() OVER (PARTITION BY game_id, model ORDER BY created_at DESC, as_of DESC) = 1
), forecasts AS (
    SELECT game_id, model, home_win_probability, draw_probability, home_margin, total_points
    FROM store.predictions WHERE league = $league AND is_last AND NOT $published
    UNION ALL
    SELECT game_id, model,
        if(is_same_way, home_win_probability, 1 - home_win_probability - coalesce(draw_probability, 0)),
        draw_probability, if(is_same_way, home_margin, -home_margin), total_points
    FROM in_advance
    UNION ALL
    SELECT game_id, name, home_win_probability, NULL, home_margin, total_points
    FROM imported_forecasts
    WHERE league = $league AND (NOT $published OR game_id IN (SELECT game_id FROM in_advance))
)
SELECT season, game_date, is_neutral, f.*, (sign(home_score - away_score) + 1) / 2 AS outcome,
    if(has_margin, home_score::DOUBLE - away_score, NULL) AS margin,
    if(has_margin, home_score::DOUBLE + away_score, NULL) AS total
FROM forecasts f JOIN played USING (game_id);

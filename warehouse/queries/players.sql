-- name: ratings
-- Best first, by what each adds in the minutes that they usually get.
SELECT $league AS league, $day::DATE AS as_of, *
FROM store.players_in($snapshot_id, $league)
ORDER BY value * usual_minutes DESC, player_id;

-- name: lineup_changes
-- By team: what who is playing added between two snapshots, and the player who most accounts for it.
WITH lines AS (
    SELECT team, player_id, name, value, minutes, true AS is_after FROM store.players_in($after, $league)
    UNION ALL
    SELECT team, player_id, name, value, -minutes, false FROM store.players_in($before, $league)
), by_player AS (
    SELECT team, player_id, any_value(name) AS name, sum(minutes) AS minutes_change,
        arg_max(value, is_after) AS value
    FROM lines GROUP BY team, player_id
), by_team AS (
    SELECT team, b.lineup - a.lineup AS lineup_change
    FROM (FROM store.ratings WHERE snapshot_id = $before) a
    JOIN (FROM store.ratings WHERE snapshot_id = $after) b USING (team)
    WHERE lineup_change IS NOT NULL
)
SELECT team, lineup_change, name AS player, minutes_change AS player_minutes_change
FROM by_team
LEFT JOIN (FROM by_player WHERE abs(minutes_change) >= $least_minutes) USING (team)
QUALIFY row_number() OVER (
    PARTITION BY team ORDER BY sign(lineup_change) * minutes_change * value DESC, player_id
) = 1;

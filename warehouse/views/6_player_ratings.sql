CREATE OR REPLACE MACRO store.players_in(of_snapshot, of_league) AS TABLE
SELECT r.player_id, coalesce(n.name, r.player_id) AS name,
    r.* EXCLUDE (snapshot_id, player_id)
FROM store.player_ratings r
LEFT JOIN (
    SELECT g.player_id, any_value(g.name) AS name FROM player_games g
    WHERE g.league = of_league GROUP BY g.player_id
) n USING (player_id)
WHERE r.snapshot_id = of_snapshot;

CREATE OR REPLACE MACRO player_ratings_as_of(d, league := 'nba', known_at := NULL) AS TABLE
SELECT p.picked_day AS as_of, r.*
FROM store.recent_snapshot(d, $players, league, known_at) p,
    store.players_in(p.picked_id, lower(league)) r
ORDER BY r.value DESC, r.player_id;

-- A game deserves the logistic chance of its fitted margin. A forecast's slope would be too flat,
-- since it discounts ratings that may not last, and every good team would look lucky. So the slope
-- is the one at which better teams win as often as they deserve, by one Newton step from that of
-- normal residuals. A game with no margin, or with an outsider, deserves the result that it had.
CREATE OR REPLACE MACRO luck(d, league := 'nba') AS TABLE
WITH rated AS (
    FROM store.snapshot_on(d, $margins, league, NULL) p
    JOIN store.snapshots s ON s.snapshot_id = p.picked_id
    JOIN store.ratings r USING (snapshot_id)
), played AS (
    SELECT t.team, g.win,
        CASE WHEN k.has_margin AND t.rank + o.rank > 0 THEN g.score - g.opponent_score END AS margin,
        t.rating - o.rating AS gap, t.rating - o.rating + g.venue * t.home_advantage AS edge
    FROM rated t
    JOIN results g ON g.league = t.league AND g.season = t.season AND g.team = t.team
    JOIN games k ON k.game_id = g.game_id
    JOIN rated o ON o.team = g.opponent
    WHERE g.win IS NOT NULL AND g.game_date <= t.as_of AND g.stage <> 'cup_final' AND t.rank IS NOT NULL
), normal AS (
    SELECT 1.702 / greatest(sqrt(avg((g.margin - g.edge) ** 2)), 0.01) AS slope FROM played g
), tried AS (
    SELECT g.win, g.gap, g.edge, n.slope, (1 + tanh(n.slope * g.edge / 2)) / 2 AS chance
    FROM played g, normal n
    WHERE g.margin IS NOT NULL
), fitted AS (
    SELECT least(greatest(g.slope + sum(g.gap * (g.win - g.chance))
        / greatest(sum(g.gap * g.edge * g.chance * (1 - g.chance)), 1e-9), g.slope / 2), g.slope * 2) AS slope
    FROM tried g
    GROUP BY g.slope
), totals AS (
    SELECT g.team, sum(g.win) AS wins, sum(
        CASE WHEN g.margin IS NULL THEN g.win ELSE (1 + tanh(f.slope * g.edge / 2)) / 2 END
    ) AS deserved_wins
    FROM played g, fitted f
    GROUP BY g.team
)
SELECT t.*, t.wins - t.deserved_wins AS luck FROM totals t;

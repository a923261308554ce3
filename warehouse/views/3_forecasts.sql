CREATE OR REPLACE VIEW predictions AS
SELECT game_id, league, season, game_date, stage, home, away, is_neutral, model,
    home_win_probability, home_margin, (sign(home_score - away_score) + 1) / 2 AS home_win
FROM store.predictions JOIN games USING (league, season, game_id);

CREATE OR REPLACE MACRO store.win_chance(edge, slope, caution, variance) AS
(1 + tanh(slope * edge / sqrt(1 + caution * slope * slope * variance) / 2)) / 2;

-- The arguments are read first and alone, so that a caller's column named `team` stays theirs.
CREATE OR REPLACE MACRO matchup(home, away, d, model := 'dynamic', league := 'nba', neutral := false)
AS TABLE
WITH asked AS (
    SELECT home AS home_team, away AS away_team, d::DATE AS on_day, model AS of_model,
        league AS of_league, neutral AS on_neutral
), sides AS (
    -- An inner join on the snapshot alone lets DuckDB skip every other block of ratings.
    SELECT r.snapshot_id, any_value(q) AS q,
        coalesce(sum(r.rating * ((r.team = q.home_team)::INT - (r.team = q.away_team)::INT)), 0) AS gap,
        coalesce(sum(r.std_error ** 2) FILTER (r.team IN (q.home_team, q.away_team)), 0) AS variance
    FROM asked q
    CROSS JOIN store.snapshot_on(q.on_day, q.of_model, q.of_league, NULL) p
    JOIN store.ratings r ON r.snapshot_id = p.picked_id
    GROUP BY r.snapshot_id
), edges AS (
    SELECT s.*, x.variance, x.gap + CASE WHEN x.q.on_neutral THEN 0 ELSE s.home_advantage END AS edge
    FROM sides x
    JOIN store.snapshots s ON s.snapshot_id = x.snapshot_id
    JOIN teams h ON h.league = s.league AND h.season = s.season AND h.team = x.q.home_team
    JOIN teams a ON a.league = s.league AND a.season = s.season AND a.team = x.q.away_team
)
SELECT e.as_of,
    store.win_chance(e.edge, e.logit_per_unit, e.caution, e.variance) AS home_win_probability,
    e.edge * e.points_per_unit AS home_margin
FROM edges e;

CREATE OR REPLACE MACRO win_probability(home, away, d, model := 'dynamic', league := 'nba', neutral := false)
AS (
    SELECT m.home_win_probability
    FROM matchup(home, away, d, model := model, league := league, neutral := neutral) m
);

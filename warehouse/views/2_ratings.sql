CREATE OR REPLACE VIEW snapshots AS
SELECT league, season, as_of, model, version, reason,
    md5(results_hash || players_hash || prior_hash || parameters_hash) AS input_hash,
    created_at, run_id, is_retracted, unit, home_advantage, is_regularized, points_per_unit,
    logit_per_unit
FROM store.snapshots;

CREATE OR REPLACE VIEW store.rating_rows AS
SELECT s.league, season, as_of, s.model, version, team, rank, rating, std_error,
    rating * points_per_unit AS points, home_advantage, wins, losses, draws, is_regularized,
    created_at, run_id, (scoring + rating * points_per_unit) / 2 AS offence,
    (rating * points_per_unit - scoring) / 2 AS defence, replaced_at, snapshot_id
FROM store.ratings JOIN store.snapshots s USING (snapshot_id);

CREATE OR REPLACE VIEW rating_versions AS
SELECT * EXCLUDE (replaced_at, snapshot_id) FROM store.rating_rows;

CREATE OR REPLACE VIEW ratings AS
SELECT * EXCLUDE (created_at, run_id, replaced_at, snapshot_id)
FROM store.rating_rows
WHERE replaced_at IS NULL;

CREATE OR REPLACE VIEW season_ratings AS
SELECT r.*
FROM ratings r
JOIN seasons s ON s.league = r.league AND s.season = r.season AND s.last_regular_result = r.as_of;

CREATE OR REPLACE MACRO store.stood_at(since, until, at_time) AS
CASE WHEN at_time IS NULL THEN until IS NULL
    ELSE since <= at_time::TIMESTAMPTZ AND coalesce(until > at_time::TIMESTAMPTZ, true) END;

CREATE OR REPLACE MACRO store.odds_model_at(at_time) AS (
    SELECT nullif(arg_max(s.odds_model, s.created_at), '') FROM store.settings s
    WHERE store.stood_at(s.created_at, NULL, at_time)
);

-- With no model, the `odds_model` or else the first of the forecasting models that rates that date.
-- A bare `league` or `model` would clash with a macro's parameter, even in a view that it reads.
CREATE OR REPLACE MACRO store.snapshot_within(span, d, of_model, of_league, at_time) AS TABLE
SELECT unnest(arg_max(
    {picked_id: s.s_id, picked_league: s.s_league, picked_season: s.s_season, picked_model: s.s_model,
        picked_day: s.s_day},
    (s.s_day, s.s_season, -list_position($forecasts, s.s_model))
))
FROM (
    SELECT snapshot_id, s.league, season, as_of, s.model, created_at, replaced_at
    FROM store.snapshots s WHERE NOT is_retracted
) s (s_id, s_league, s_season, s_day, s_model, s_from, s_until)
WHERE s.s_league = lower(of_league) AND s.s_day BETWEEN (d::DATE - span)::DATE AND d::DATE
    AND coalesce(
        s.s_model = lower(coalesce(of_model, store.odds_model_at(at_time))),
        list_contains($forecasts, s.s_model)
    )
    AND store.stood_at(s.s_from, s.s_until, at_time);

CREATE OR REPLACE MACRO store.snapshot_on(d, of_model, of_league, at_time) AS TABLE
FROM store.snapshot_within(INTERVAL 1 YEAR, d, of_model, of_league, at_time);

CREATE OR REPLACE MACRO store.recent_snapshot(d, of_model, of_league, at_time) AS TABLE
FROM store.snapshot_within(INTERVAL $most_days_back DAY, d, of_model, of_league, at_time);

CREATE OR REPLACE MACRO ratings_as_of(d, model := $ratings, league := 'nba', known_at := NULL) AS TABLE
SELECT r.* EXCLUDE (replaced_at, snapshot_id)
FROM store.snapshot_on(d, model, league, known_at) p
JOIN store.rating_rows r ON r.snapshot_id = p.picked_id
-- Implied by the join, but as a range it lets DuckDB skip every other block of ratings.
WHERE r.as_of BETWEEN (d::DATE - INTERVAL 1 YEAR)::DATE AND d::DATE
ORDER BY r.rank, CASE WHEN r.rank IS NULL THEN r.rating END DESC, r.team;

CREATE OR REPLACE MACRO win_matrix(d, league := 'nba') AS TABLE
SELECT r.team AS winner, r.opponent AS loser, sum(r.win) AS wins
FROM store.snapshot_on(d, $ratings, league, NULL) p
JOIN results r ON r.league = p.picked_league AND r.season = p.picked_season
WHERE r.game_date <= d::DATE AND r.stage <> 'cup_final' AND r.win > 0
GROUP BY r.team, r.opponent
ORDER BY r.team, r.opponent;

CREATE OR REPLACE MACRO schedule_strength(d, model := $margins, league := 'nba') AS TABLE
WITH rated AS (FROM ratings_as_of(d, model := model, league := league)),
faced AS (
    SELECT g.team, g.win IS NOT NULL AND g.game_date <= t.as_of AS is_past,
        coalesce(o.points, 0) AS opponent_points
    FROM rated t
    JOIN results g ON g.league = t.league AND g.season = t.season AND g.team = t.team
    JOIN teams m ON m.league = t.league AND m.season = t.season AND m.team = g.opponent AND m.is_member
    LEFT JOIN rated o ON o.team = g.opponent
    WHERE g.stage = 'regular' AND t.rank IS NOT NULL
)
SELECT f.team, count(*) FILTER (f.is_past) AS played,
    avg(f.opponent_points) FILTER (f.is_past) AS played_strength,
    count(*) FILTER (NOT f.is_past) AS remaining,
    avg(f.opponent_points) FILTER (NOT f.is_past) AS remaining_strength
FROM faced f
GROUP BY f.team;

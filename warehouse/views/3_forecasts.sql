CREATE OR REPLACE VIEW predictions AS
SELECT game_id, g.league, season, game_date, stage, g.home, g.away, is_neutral, p.model,
    home_win_probability, home_margin, (sign(home_score - away_score) + 1) / 2 AS home_win,
    draw_probability, margin_sd, total_points, as_of
FROM store.predictions p JOIN games g USING (league, season, game_id)
WHERE is_last;

-- The ledger, with each game's id and host as they are called today.
CREATE OR REPLACE VIEW store.published_forecasts AS
WITH lost AS (
    SELECT DISTINCT league, season, game_id, game_date, home, away FROM store.prediction_versions
    ANTI JOIN games USING (game_id) WHERE replaced_at IS NOT NULL
), recoded AS (
    SELECT v.game_id, v.home, g.game_id AS new_id, coalesce(h.todays_code, v.home) AS new_home
    FROM lost v
    LEFT JOIN store.former_codes h ON (h.league, h.season, h.code) = (v.league, v.season, v.home)
    LEFT JOIN store.former_codes a ON (a.league, a.season, a.code) = (v.league, v.season, v.away)
    JOIN (FROM games SEMI JOIN lost USING (league, game_date)) g
        ON g.league = v.league AND g.game_date = v.game_date
        AND store.meeting(g.league, g.game_id, g.home, g.away) = store.meeting(
            v.league, v.game_id, coalesce(h.todays_code, v.home), coalesce(a.todays_code, v.away))
)
SELECT v.*, coalesce(new_id, v.game_id) AS todays_id, coalesce(new_home, v.home) AS todays_home
FROM store.prediction_versions v LEFT JOIN (SELECT DISTINCT * FROM recoded) USING (game_id, home);

CREATE OR REPLACE VIEW prediction_versions AS
SELECT v.game_id, v.league, v.season, v.game_date, v.stage, v.home, v.away, v.is_neutral, v.model,
    home_win_probability, home_margin,
    (sign(home_score - away_score) * CASE WHEN g.home = todays_home THEN 1 ELSE -1 END + 1) / 2 AS home_win,
    draw_probability, margin_sd, total_points, as_of, version, created_at, run_id
FROM store.published_forecasts v LEFT JOIN games g ON g.game_id = todays_id;

-- The forecasts that a snapshot gives for coming games: today's, or those that stood at a time.
CREATE OR REPLACE MACRO store.forecasts_of(of_league, of_season, of_model, of_day, at_time) AS TABLE
SELECT f.game_id, g.game_date, g.stage, g.home AS host, g.away AS guest, g.is_neutral, f.is_next,
    f.home_win_probability, f.home_margin, f.draw_probability, f.margin_sd, f.total_points
FROM store.predictions f JOIN games g ON g.game_id = f.game_id
WHERE at_time IS NULL
    AND f.league = of_league AND f.season = of_season AND f.model = of_model AND f.as_of = of_day
UNION ALL
SELECT v.game_id, v.game_date, v.stage, v.home, v.away, v.is_neutral, v.is_next,
    v.home_win_probability, v.home_margin, v.draw_probability, v.margin_sd, v.total_points
FROM store.prediction_versions v
WHERE at_time IS NOT NULL AND store.stood_at(v.created_at, v.replaced_at, at_time)
    AND v.league = of_league AND v.season = of_season AND v.model = of_model AND v.as_of = of_day;

CREATE OR REPLACE MACRO predictions_as_of(d, model := NULL, league := 'nba', known_at := NULL) AS TABLE
SELECT f.game_id, p.picked_league AS league, p.picked_season AS season, f.game_date, f.stage,
    f.host AS home, f.guest AS away, f.is_neutral, p.picked_model AS model, f.home_win_probability,
    f.home_margin, f.draw_probability, f.margin_sd, f.total_points, p.picked_day AS as_of
FROM store.recent_snapshot(d, model, league, known_at) p,
    store.forecasts_of(p.picked_league, p.picked_season, p.picked_model, p.picked_day, known_at) f
ORDER BY f.game_date, f.game_id;

CREATE OR REPLACE MACRO store.win_chance(edge, slope, caution, variance) AS
(1 + tanh(slope * edge / sqrt(1 + caution * slope * slope * variance) / 2)) / 2;

-- A season's teams: today's, or those that had been published by a time, under the codes they had.
CREATE OR REPLACE MACRO store.teams_at(at_time) AS TABLE
SELECT t.league AS in_league, t.season AS in_season, t.team AS code FROM teams t WHERE at_time IS NULL
UNION
SELECT v.league, v.season, unnest([v.home, v.away]) FROM store.prediction_versions v
WHERE at_time IS NOT NULL AND store.stood_at(v.created_at, v.replaced_at, at_time)
UNION
SELECT s.league, s.season, r.team FROM store.snapshots s JOIN store.ratings r ON r.snapshot_id = s.snapshot_id
WHERE at_time IS NOT NULL AND s.model = $reference AND store.stood_at(s.created_at, s.replaced_at, at_time);

-- What a snapshot knows of two teams. An inner join on the snapshot alone lets DuckDB skip every
-- other block of ratings.
CREATE OR REPLACE MACRO store.pair_on(d, of_model, of_league, at_time, one, other) AS TABLE
SELECT s.*, x.gap + coalesce(s.outsider_rating, 0) * (n.of_one - n.of_other) AS gap,
    x.variance + coalesce(s.outsider_error, 0) ** 2 * (n.of_one + n.of_other) AS variance,
    s.scoring_level + x.scoring AS total
FROM (
    SELECT r.snapshot_id, bool_or(r.team = one) AS has_one, bool_or(r.team = other) AS has_other,
        coalesce(sum(r.rating * ((r.team = one)::INT - (r.team = other)::INT)), 0) AS gap,
        coalesce(sum(r.std_error ** 2) FILTER (r.team IN (one, other)), 0) AS variance,
        coalesce(sum(r.scoring) FILTER (r.team IN (one, other)), 0) AS scoring
    FROM store.recent_snapshot(d, of_model, of_league, at_time) p
    JOIN store.ratings r ON r.snapshot_id = p.picked_id
    GROUP BY r.snapshot_id
) x
JOIN store.snapshots s ON s.snapshot_id = x.snapshot_id
JOIN store.teams_at(at_time) h ON h.in_league = s.league AND h.in_season = s.season AND h.code = one
JOIN store.teams_at(at_time) a ON a.in_league = s.league AND a.in_season = s.season AND a.code = other,
LATERAL (
    -- Which of the two is an outsider that has yet to play.
    SELECT count(*) FILTER (t.team = one AND NOT x.has_one) AS of_one,
        count(*) FILTER (t.team = other AND NOT x.has_other) AS of_other
    FROM teams t WHERE t.league = s.league AND t.season = s.season AND NOT t.is_member
) n;

-- The arguments are read first and alone, so that a caller's column named `team` stays theirs.
-- A pair's next game answers if it has the floor that was asked for, or a neutral one.
CREATE OR REPLACE MACRO matchup(
    home, away, d, model := NULL, league := 'nba', neutral := false, known_at := NULL
) AS TABLE
WITH asked AS (
    SELECT home AS home_team, away AS away_team, d::DATE AS on_day, model::TEXT AS of_model,
        league AS of_league, neutral AS on_neutral
), pair AS (
    SELECT q.home_team, q.away_team, q.on_neutral, s.*,
        s.gap + CASE WHEN q.on_neutral THEN 0 ELSE s.home_advantage END AS edge,
        store.win_chance(edge, s.logit_per_unit, s.caution, s.variance) AS share,
        s.draw_rate * 4 * share * (1 - share) AS draw
    FROM asked q, store.pair_on(q.on_day, q.of_model, q.of_league, known_at, q.home_team, q.away_team) s
), listed AS (
    SELECT e.*, (
        SELECT arg_min(f, f.game_id) FROM store.forecasts_of(e.league, e.season, e.model, e.as_of, known_at) f
        WHERE f.is_next AND (f.is_neutral OR NOT e.on_neutral AND f.host = e.home_team)
            AND f.host IN (e.home_team, e.away_team) AND f.guest IN (e.home_team, e.away_team)
    ) AS next
    FROM pair e
)
SELECT x.as_of,
    CASE WHEN x.next IS NULL THEN x.share - coalesce(x.draw, 0) / 2
        WHEN x.next.host = x.home_team THEN x.next.home_win_probability
        ELSE 1 - x.next.home_win_probability - coalesce(x.next.draw_probability, 0)
    END AS home_win_probability,
    CASE WHEN x.next IS NULL THEN x.edge * x.margin_per_unit
        WHEN x.next.host = x.home_team THEN x.next.home_margin
        ELSE -x.next.home_margin
    END AS home_margin,
    CASE WHEN x.next IS NULL THEN x.draw ELSE x.next.draw_probability END AS draw_probability,
    CASE WHEN x.next IS NOT NULL THEN x.next.margin_sd
        WHEN x.margin_per_unit IS NOT NULL
        THEN x.noise * sqrt(1 + x.caution * x.logit_per_unit ** 2 * x.variance)
    END AS margin_sd,
    CASE WHEN x.next IS NULL THEN x.total ELSE x.next.total_points END AS total_points,
    x.next.game_id AS game_id, x.next.game_date AS game_date,
    coalesce(x.next.is_neutral, x.on_neutral) AS is_neutral
FROM listed x;

CREATE OR REPLACE MACRO win_probability(
    home, away, d, model := NULL, league := 'nba', neutral := false, known_at := NULL
) AS (
    SELECT m.home_win_probability
    FROM matchup(home, away, d, model := model, league := league, neutral := neutral, known_at := known_at) m
);

CREATE OR REPLACE VIEW store.game_news AS
SELECT game_id, seen_at FROM game_versions
UNION ALL
SELECT game_id, min(created_at) FROM store.prediction_versions GROUP BY game_id;

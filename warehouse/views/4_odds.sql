-- Odds stand until they are drawn again, their date is retracted, or it loses its rules or bracket.
-- Those of a season's latest date also follow its fixtures, and go if these allow no odds.
CREATE OR REPLACE VIEW store.current_odds AS
SELECT o.*, s.snapshot_id <> o.snapshot_id OR o.rules_hash <> o.current_rules_hash
    OR coalesce(t.fixtures_hash <> o.fixtures_hash, false) AS is_outdated
FROM store.odds_snapshots o
JOIN store.snapshots s USING (league, season, as_of, model)
LEFT JOIN store.season_states t
    ON t.league = o.league AND t.season = o.season AND t.latest_date = o.as_of
WHERE o.replaced_at IS NULL AND s.replaced_at IS NULL AND NOT s.is_retracted
    AND o.current_rules_hash IS NOT NULL AND (t.latest_date IS NULL OR t.fixtures_hash IS NOT NULL);

-- Released columns stay first, and in their order.
CREATE OR REPLACE VIEW odds_versions AS
SELECT league, season, as_of, model, version,
    o.* EXCLUDE (odds_id, p_avoid_play_in, is_avoid_play_in_settled, p_division, is_division_settled, seed_group),
    runs, created_at, run_id,
    p_avoid_play_in, is_avoid_play_in_settled, p_division, is_division_settled, seed_group, has_earlier_season
FROM store.odds o JOIN store.odds_snapshots USING (odds_id);

CREATE OR REPLACE VIEW odds AS
SELECT league, season, as_of, model, version,
    o.* EXCLUDE (odds_id, p_avoid_play_in, is_avoid_play_in_settled, p_division, is_division_settled, seed_group),
    runs, is_outdated,
    p_avoid_play_in, is_avoid_play_in_settled, p_division, is_division_settled, seed_group, has_earlier_season
FROM store.odds o JOIN store.current_odds USING (odds_id);

CREATE OR REPLACE VIEW seed_odds AS
SELECT league, season, as_of, model, version, team, seed, probability, is_settled
FROM store.seed_odds JOIN store.current_odds USING (odds_id);

CREATE OR REPLACE VIEW round_odds AS
SELECT league, season, as_of, model, version, team, round, round_name, probability, is_settled
FROM store.round_odds JOIN store.current_odds USING (odds_id);

CREATE OR REPLACE VIEW series_odds AS
SELECT league, season, as_of, model, version, s.* EXCLUDE (odds_id)
FROM store.series_odds s JOIN store.current_odds USING (odds_id);

CREATE OR REPLACE VIEW stakes AS
SELECT league, season, as_of, model, version, s.* EXCLUDE (odds_id)
FROM store.stakes s JOIN store.current_odds USING (odds_id)
-- A backfill stores none of these, and a live warehouse must equal its rebuild.
WHERE s.game_id NOT IN (SELECT game_id FROM games WHERE stage = 'regular' AND home_score IS NOT NULL);

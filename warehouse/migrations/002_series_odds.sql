-- Odds keep their likeliest bracket, and say what is settled. These are null in older odds.
ALTER TABLE store.odds ADD p_avoid_play_in DOUBLE;
ALTER TABLE store.odds ADD is_avoid_play_in_settled BOOLEAN;
ALTER TABLE store.odds ADD p_division DOUBLE;
ALTER TABLE store.odds ADD is_division_settled BOOLEAN;
ALTER TABLE store.odds ADD seed_group TEXT;
ALTER TABLE store.seed_odds ADD is_settled BOOLEAN;

CREATE TABLE store.series_odds (
    odds_id INTEGER NOT NULL, round INTEGER NOT NULL, round_name TEXT NOT NULL, conference TEXT,
    high_seed INTEGER NOT NULL, high_team TEXT NOT NULL, low_seed INTEGER NOT NULL,
    low_team TEXT NOT NULL, high_wins INTEGER NOT NULL, low_wins INTEGER NOT NULL,
    winner TEXT NOT NULL, p_high DOUBLE NOT NULL, is_set BOOLEAN NOT NULL,
    is_over BOOLEAN NOT NULL, best_of INTEGER NOT NULL, position INTEGER NOT NULL
);

-- Older odds knew this only of the playoffs, the finals and the title. The last two each settle
-- all the rounds before them.
ALTER TABLE store.round_odds ADD is_settled BOOLEAN;
UPDATE store.round_odds r
SET is_settled = CASE
    WHEN is_title_settled OR r.round = title THEN is_title_settled
    WHEN is_finals_settled OR r.round = title - 1 THEN is_finals_settled
    WHEN r.round = 1 THEN is_playoffs_settled END
FROM store.odds o
JOIN (SELECT odds_id, max(round) AS title FROM store.round_odds GROUP BY odds_id) USING (odds_id)
WHERE o.odds_id = r.odds_id AND o.team = r.team;

-- Odds go with the rules or the bracket that they came from.
ALTER TABLE store.season_states ADD rules_from DATE;
ALTER TABLE store.odds_snapshots ADD current_rules_hash TEXT;
UPDATE store.odds_snapshots SET current_rules_hash = rules_hash;

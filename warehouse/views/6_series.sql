CREATE OR REPLACE VIEW series AS
SELECT * EXCLUDE (shown_from) FROM store.series WHERE coalesce(shown_from <= current_date, true);

CREATE OR REPLACE VIEW champions AS
SELECT s.league, s.season, t.team, t.name, t.franchise, s.winner_seed AS seed,
    s.loser AS runner_up, s.winner_wins, s.loser_wins, s.last_date
FROM series s
JOIN teams t ON t.league = s.league AND t.season = s.season AND t.team = s.winner
WHERE s.is_final;

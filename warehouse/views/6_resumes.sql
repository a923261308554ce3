CREATE OR REPLACE VIEW resume_history AS
SELECT r.league, season, as_of, team, name, conference, wins, losses, wins_above_bubble,
    strength_of_record
FROM store.resumes r JOIN teams USING (league, season, team);

CREATE OR REPLACE MACRO resumes(d, league := 'ncaam') AS TABLE
SELECT rank() OVER (ORDER BY r.wins_above_bubble DESC)::INTEGER AS rank, r.*
FROM store.snapshot_on(d, $reference, league, NULL) p
JOIN resume_history r ON r.league = p.picked_league AND r.season = p.picked_season AND r.as_of = p.picked_day
ORDER BY r.wins_above_bubble DESC, r.team;

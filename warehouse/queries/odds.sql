-- What goes with a date's stored odds, and what says whether they still answer.

-- name: series
FROM store.series_odds WHERE odds_id = $odds_id;

-- name: stakes
SELECT * EXCLUDE (odds_id) FROM store.stakes WHERE odds_id = $odds_id;

-- name: alignments
SELECT team, conference, division FROM teams WHERE league = $league AND season = $season;

-- name: bracket
SELECT season, region, seed, team, semifinal FROM brackets WHERE league = $league AND season = $season;

-- name: rules_from
SELECT rules_from FROM store.season_states WHERE league = $league AND season = $season;

-- What the pipeline reads to decide its work.

-- name: listings
SELECT * EXCLUDE (league) FROM store.listings WHERE league = $league;

-- name: scraped_listing
SELECT * FROM store.listings WHERE league = $league AND season = $season AND source <> 'file';

-- name: games
SELECT * EXCLUDE (league) FROM games WHERE league = $league;

-- name: source_standings
SELECT * EXCLUDE (league) FROM source_standings WHERE league = $league ORDER BY season, team;

-- name: roster_moves
SELECT * EXCLUDE (league) FROM roster_moves WHERE league = $league;

-- name: net_moves
SELECT season, team, round(sum(value ORDER BY value), 9)
FROM (
    SELECT league, season, to_team AS team, value FROM roster_moves
    UNION ALL
    SELECT league, season, from_team, -value FROM roster_moves
)
WHERE league = $league AND team IS NOT NULL
GROUP BY ALL
ORDER BY ALL;

-- name: fingerprints
SELECT season, fingerprint FROM store.fingerprints WHERE league = $league;

-- name: imports
SELECT import_id FROM imports WHERE league = $league;

-- name: seasons
-- `decided_on`: the playoffs' last game, once nothing else is scheduled.
SELECT season, any_value(s.fetched_on) AS fetched_on, any_value(s.pages_hash) AS pages_hash,
    count(*) FILTER (home_score IS NULL AND g.source <> 'file') AS scraped_fixtures,
    CASE WHEN bool_or(stage = 'playoff') AND count(home_score) = count(*) THEN max(game_date) END
        AS decided_on
FROM games g LEFT JOIN scrapes s USING (league, season)
WHERE league = $league
GROUP BY season;

-- name: current_odds
SELECT season, as_of, rules_hash FROM store.current_odds
WHERE league = $league AND model = $model AND runs = $runs AND list_contains($seasons, season)
    AND NOT is_outdated;

-- name: seasons_with_outdated_odds
SELECT DISTINCT season FROM store.current_odds WHERE league = $league AND is_outdated;

-- name: loads_hash
-- Changes whenever the league's listings or roster moves do.
SELECT (SELECT bit_xor(hash(i)) FROM imports i WHERE league = $league),
    (SELECT bit_xor(hash(s)) FROM scrapes s WHERE league = $league),
    (SELECT count(*) FROM store.listings WHERE league = $league),
    (SELECT count(*) FROM roster_moves WHERE league = $league);

-- name: any_snapshot
SELECT 1 FROM store.snapshots
WHERE league = $league AND replaced_at IS NULL AND NOT is_retracted
LIMIT 1;

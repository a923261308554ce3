-- What the pipeline reads to decide its work.

-- name: listings
-- As a number, a moment does not depend on this machine's time zone.
SELECT * REPLACE (epoch_us(starts_at) AS starts_at) FROM store.listings
WHERE league = $league AND (source = 'file') = $imported;

-- name: scraped_season
SELECT * REPLACE (epoch_us(starts_at) AS starts_at) FROM store.listings
WHERE league = $league AND season = $season AND source <> 'file';

-- name: season_games
SELECT * EXCLUDE (league, starts_at) FROM games WHERE league = $league AND season = $season;

-- name: games
SELECT * EXCLUDE (league, starts_at) FROM games WHERE league = $league;

-- name: source_standings
SELECT * EXCLUDE (league) FROM source_standings WHERE league = $league ORDER BY season, team;

-- name: roster_moves
SELECT * EXCLUDE (league) FROM roster_moves WHERE league = $league;

-- name: brackets
SELECT * EXCLUDE (league) FROM brackets WHERE league = $league;

-- name: box_scores
SELECT * EXCLUDE (league, season, game_date) FROM player_games
WHERE league = $league AND coalesce(season BETWEEN $year::INT - $back AND $year::INT, true);

-- name: absences
SELECT * EXCLUDE (league, season) FROM absences WHERE league = $league;

-- name: fingerprints
SELECT season, fingerprint FROM store.season_states WHERE league = $league;

-- name: imports
-- As JSON. Format 1 left all but the first four columns empty.
SELECT to_json({
    import_id: import_id, file_name: file_name, sha256: sha256,
    imported_at: strftime(make_timestamp(epoch_us(imported_at)), '%Y-%m-%dT%H:%M:%S.%fZ'),
    number: coalesce(number, 0), kind: coalesce(kind, 'games'), seasons: coalesce(seasons, []),
    options: coalesce(options, '{}')::JSON, file_key: coalesce(file_key, ''),
    withdraws: coalesce(withdraws, []), reading: reading
})
FROM imports
WHERE league = $league
ORDER BY number, imported_at;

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
SELECT season, model, as_of, rules_hash FROM store.current_odds
WHERE league = $league AND runs = $runs AND list_contains($seasons, season)
    AND NOT is_outdated;

-- name: drawn_odds
SELECT season, as_of, rules_hash FROM store.odds_snapshots
WHERE league = $league AND list_contains($seasons, season) AND replaced_at IS NULL;

-- name: rated_seasons
SELECT DISTINCT season, model FROM store.snapshots
WHERE league = $league AND replaced_at IS NULL AND NOT is_retracted;

-- name: seasons_with_outdated_odds
SELECT DISTINCT season FROM store.current_odds WHERE league = $league AND is_outdated;

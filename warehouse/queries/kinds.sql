-- Files of other kinds than games, and the tables that are settled from them.

-- name: rows
SELECT * EXCLUDE (league) FROM query_table($table) WHERE league = $league;

-- name: table_hashes
SELECT table_name, season, rows_hash FROM store.table_hashes WHERE league = $league;

-- name: delete_table_hashes
DELETE FROM store.table_hashes WHERE league = $league AND table_name = $table_name;

-- name: seasons_with_odds
SELECT DISTINCT season FROM store.current_odds WHERE league = $league;

-- name: box_score_hashes
SELECT DISTINCT season, pages_hash FROM store.scraped_box_scores WHERE league = $league;

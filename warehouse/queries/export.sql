-- name: copy
COPY (SELECT {columns} FROM {table} WHERE {filters}) TO {path} (FORMAT {format}, USE_TMP_FILE true);

-- name: inert_text
if(left("{column}", 1) IN ({starts}), '''' || "{column}", "{column}") AS "{column}"

-- name: has_new_version
EXISTS (FROM {versions} v WHERE v.{stamp} > $since AND {same_key})

-- name: last_written
SELECT max(stamp) FROM (
    SELECT created_at FROM store.snapshots
    UNION ALL SELECT created_at FROM store.odds_snapshots
    UNION ALL SELECT created_at FROM store.prediction_versions
    UNION ALL SELECT seen_at FROM game_versions
) AS stamps (stamp);

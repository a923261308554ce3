-- name: format_version
SELECT format_version FROM store.format;

-- name: set_format
DELETE FROM store.format;
INSERT INTO store.format VALUES ($version);

-- name: objects
SELECT kind, if(schema_name = 'main', '', schema_name || '.') || name
FROM (
    SELECT database_name, schema_name, table_name AS name, 'TABLE' AS kind FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, 'VIEW' FROM duckdb_views()
    UNION ALL
    SELECT database_name, schema_name, function_name,
        if(function_type = 'macro', 'MACRO', 'MACRO TABLE')
    FROM duckdb_functions()
)
WHERE database_name = current_database();

-- name: uncommented
SELECT if(table_type = 'VIEW', 'VIEW', 'TABLE'), table_name
FROM information_schema.tables
WHERE table_catalog = current_database() AND table_schema = 'main' AND table_comment IS NULL;

-- name: columns
SELECT if(schema_name = 'main', '', schema_name || '.') || table_name, column_name, data_type,
    comment
FROM duckdb_columns()
WHERE database_name = current_database()
ORDER BY 1, column_index;

-- name: write_sparingly
-- Fits have the other cores, and threads that each fill a part of a row group write it twice.
-- Without a limit, DuckDB would keep in memory every block that it has written.
SET threads = 1;
SET write_buffer_row_group_count = 1;
SET memory_limit = $memory;
SET temp_directory = $folder;

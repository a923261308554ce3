-- name: copy
COPY (SELECT {columns} FROM {table} WHERE {filters}) TO {path} (FORMAT {format}, USE_TMP_FILE true);

-- name: inert_text
if(left("{column}", 1) IN ({starts}), '''' || "{column}", "{column}") AS "{column}"

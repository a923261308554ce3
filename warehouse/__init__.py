"""The DuckDB warehouse: its SQL, its writer and its reader."""

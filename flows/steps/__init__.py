"""The pipeline, as plain functions that need no Prefect."""

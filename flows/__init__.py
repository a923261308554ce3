"""Settings, sources, the pipeline's steps and the Prefect flows over them."""

import os

# Prefect reports usage from its import on, and every flow's module passes through here first.
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
os.environ.setdefault("DO_NOT_TRACK", "1")

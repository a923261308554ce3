"""Running the steps under Prefect: its server, its tasks and the schedule."""

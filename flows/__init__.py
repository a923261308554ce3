"""Settings, sources, the pipeline's steps and the Prefect flows over them."""

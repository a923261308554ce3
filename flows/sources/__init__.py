"""Where games come from: polite HTTP, the raw archive and each source."""

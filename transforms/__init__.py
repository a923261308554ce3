"""Pure functions on frames and arrays: no I/O, no clock, no settings."""

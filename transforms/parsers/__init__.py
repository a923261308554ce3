"""Bytes in, listings out."""

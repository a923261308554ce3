"""The courtrank command."""

"""Rating models: one file each, named in registry.py."""

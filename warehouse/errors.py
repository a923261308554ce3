"""Errors of the warehouse. Each message names the cause and a next step."""


class WarehouseError(Exception):
    pass


class BusyError(WarehouseError):
    """Another process has the file open in a way that excludes us."""


class OutdatedError(WarehouseError):
    """The file needs migrating, which any publish does."""

"""Settings: packaged defaults, then the data folder's config.toml, then the environment."""

import os
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from courtrank.config.toml_files import Table, read_toml, require_finite, typed, wrong
from courtrank.errors import PipelineError
from courtrank.roles import ROLES

CONFIG = Path(__file__).parent
_Address = Annotated[str, Meta(pattern=r"^https?://[^/\s]")]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """docs/configuration.md explains each one."""

    home: Path
    league: str
    leagues: tuple[str, ...]
    bbref_url: _Address
    sportsdataverse_url: _Address
    box_scores: bool
    contact: Annotated[str, Meta(pattern=r"\A[ -~]*\Z")]  # it goes into a header
    request_seconds: Annotated[float, Meta(gt=0)]
    retry_seconds: tuple[Annotated[float, Meta(ge=0)], ...]
    odds_model: str
    odds_runs: Annotated[int, Meta(ge=1, le=10_000_000)]
    workers: Annotated[int, Meta(ge=0)]
    dask_address: str
    lock_wait_seconds: Annotated[float, Meta(ge=0)]
    cron: str
    time_zone: str
    port: Annotated[int, Meta(ge=0, le=65535)]
    webhook_url: Annotated[str, Meta(pattern=r"^$|^https?://[^/\s]")]

    @property
    def warehouse(self) -> Path:
        return self.home / "courtrank.duckdb"

    @property
    def forecast_models(self) -> list[str]:
        """A season's forecasts and odds come from the first of these that rates it."""
        return [self.odds_model.lower()] if self.odds_model else ROLES.forecasts

    @property
    def cores(self) -> int:
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        return self.workers or allowed or os.cpu_count() or 1

    def league_key(self, typed: str | None = None) -> str:
        key = " ".join((self.league if typed is None else typed).lower().split())
        if not 0 < len(key) <= 60 or not key.isprintable():
            raise PipelineError(f"{key!r} cannot be a league's name: use 1 to 60 characters.")
        return key


def load_settings(home: str | os.PathLike[str] | None = None) -> Settings:
    folder = Path(home or os.environ.get("COURTRANK_HOME") or _user_data()).expanduser().absolute()
    values = read_toml(CONFIG / "settings.toml") | {"home": folder}
    settings = _settings(values, CONFIG / "settings.toml")
    for source, changes in _overrides(folder / "config.toml", values):
        if "home" in changes:
            raise wrong(source, "`home` cannot be set here. Use --home or COURTRANK_HOME")
        values = values | changes
        settings = _settings(values, source)
        require_finite({name: getattr(settings, name) for name in changes}, source)
        if "time_zone" in changes:
            require_time_zone(settings.time_zone, source)
    return settings


def _overrides(file: Path, defaults: Table) -> Iterator[tuple[Path | str, Table]]:
    """The user's file, then each variable, with what it sets."""
    if file.is_file():
        yield file, read_toml(file)
    for name, default in defaults.items():
        variable = f"COURTRANK_{name.upper()}"
        if name != "home" and (text := os.environ.get(variable)):
            yield variable, {name: text.split(",") if isinstance(default, list) else text}


def _settings(values: Table, source: Path | str) -> Settings:
    return typed(values, Settings, source, strict=False, dec_hook=lambda kind, value: kind(value))


def require_time_zone(name: str, source: Path | str) -> None:
    try:
        today_in(name)
    except PipelineError as error:
        raise wrong(source, f"in `time_zone`: {str(error).removesuffix('.')}") from None


def today_in(time_zone: str) -> date:
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return datetime.now(ZoneInfo(time_zone)).date()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise PipelineError(
            f"{time_zone!r} is not a time zone, such as America/New_York."
        ) from None


def _user_data() -> str:
    from platformdirs import user_data_dir

    return user_data_dir("courtrank", appauthor=False)

"""Which model does which job, so that no other code names one."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Roles(NamedTuple):
    ratings: str
    margins: str
    talent: str
    reference: str
    players: str
    forecasts: list[str]
    summaries: dict[str, str]


_FILE = Path(__file__).with_name("config") / "model_roles.toml"
ROLES = Roles(**tomllib.loads(_FILE.read_text(encoding="utf-8")))

"""Turn gathered sections into HTML, and hold the styles and scripts that go with it."""

import gzip
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from courtrank.report import figures
from courtrank.roles import ROLES
from courtrank.transforms.wording import counted
from courtrank.version import VERSION

_HERE = Path(__file__).parent
_STYLES = ("page", "controls", "ratings", "games", "tables")
_SCRIPTS = ("data", "state", "charts", "search", "table", "panel", "paths", "matrix", "curves")


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(template).render(values).encode()


@cache
def assets() -> dict[str, str]:
    """By file name. A single page holds them, and the pages of a site share them."""
    scripts = "\n".join(_read(f"scripts/{name}.js") for name in (*_SCRIPTS, "age", "controls"))
    charts = f"const specifications = {_read('built/charts.json').strip()};"
    return {
        "report.css": "\n".join(_read(f"styles/{name}.css") for name in _STYLES),
        "vega.js": _read("built/vega.js"),
        # Not a module, since browsers load none from a folder on disk.
        "report.js": f'(async () => {{\n"use strict";\n{charts}\n{scripts}}})();\n',
    }


def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _packed(data: object) -> str:
    """A sixth of the size, and in Base64 no name can end the script element."""
    return b64encode(gzip.compress(msgspec.json.encode(data), 4, mtime=0)).decode()


def _address(name: str) -> str:
    """It changes with the file, so that no browser runs an old script on a new page."""
    return f"{name}?{sha256(assets()[name].encode()).hexdigest()[:8]}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # it takes longer than it saves
    )
    environment.globals.update(
        Chance=figures.Chance,
        sides=figures.sides,
        counted=counted,
        reference=ROLES.reference,
        version=VERSION,
        assets=assets(),
        address=_address,
    )
    environment.filters.update(
        record=figures.record,
        signed=figures.signed,
        day=figures.day,
        moment=figures.moment,
        packed=_packed,
    )
    return environment

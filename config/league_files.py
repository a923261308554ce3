"""Read a league's config: packaged TOML first, then each of the user's files on top."""

from functools import reduce
from pathlib import Path

from msgspec.structs import replace

from courtrank.config.divisions import Division, in_divisions
from courtrank.config.settings import CONFIG, require_time_zone
from courtrank.config.team_entries import is_new, with_entry
from courtrank.config.toml_files import Table, read_toml, require_finite, typed, wrong
from courtrank.transforms.league import Calendar, League, Team

COLLEGE = ("ncaam", "ncaaw")


def load_league(key: str, home: Path | None = None, *, check_models: bool = True) -> League:
    """A name with no config is a league too, with the default model parameters.

    Checking a user's [models] imports the models, so a command that fits none turns it off.
    """
    shared = [*sorted(CONFIG.glob("*models.toml")), *[CONFIG / "college.toml"] * (key in COLLEGE)]
    packaged = list(map(read_toml, [*shared, *_files(CONFIG, key)]))
    formats = [entry for file in packaged for entry in file.get("formats", ())]
    table = reduce(_merged, [*packaged, {"formats": formats}], {"key": key, "name": key})
    folder = CONFIG / "leagues" / key
    divisions = typed(table.pop("divisions", []), list[Division], folder, "divisions")
    league = typed(table, League, folder, str_keys=True)
    league = replace(league, teams=in_divisions(league.teams, divisions))
    for file in _files(home, key) if home else ():
        league = _with_file(league, file, check_models)
    return league


def _files(folder: Path, key: str) -> list[Path]:
    """leagues/KEY.toml, and the files in leagues/KEY/."""
    files = []
    for entry in sorted((folder / "leagues").glob("*")):
        if entry.is_dir() and entry.name.lower() == key:
            files += sorted(entry.glob("*.toml"))
        elif entry.name.lower() == f"{key}.toml":
            files.append(entry)
    return files


def _merged(base: Table, extra: Table) -> Table:
    """Tables merge, and any other value is replaced."""
    merged = base | extra
    for name in base.keys() & extra.keys():
        if isinstance(base[name], dict) and isinstance(extra[name], dict):
            merged[name] = _merged(base[name], extra[name])
    return merged


def _with_file(league: League, file: Path, check_models: bool) -> League:
    """Each part is checked by itself, so that an error counts entries as the user's file does."""
    table = read_toml(file)
    require_finite(table, file)
    if str(table.pop("key", league.key)).lower() != league.key:
        raise wrong(file, "`key` cannot be set, since a league's key is its file's name")
    entries = typed(table.pop("teams", []), list[Table], file, "teams")
    seasons = typed(table.pop("seasons", {}), Table, file, "seasons")
    for name, parameters in typed(table.get("models", {}), Table, file, "models").items():
        typed(parameters, Table, file, f"models.{name}")
    own = typed(table | {"key": league.key}, League, file)
    require_time_zone(own.time_zone, file)
    for index, fix in enumerate(table.get("corrections", ())):
        if "file" in fix:
            raise wrong(file, f"in `corrections[{index}]`: `file` cannot be set")
    changes = {name: getattr(own, name) for name in table} | {
        "corrections": (
            *league.corrections,
            *(replace(c, file=str(file)) for c in own.corrections),
        ),
        "formats": (*league.formats, *own.formats),
        "spellings": (*league.spellings, *own.spellings),
        "conference_spellings": (*league.conference_spellings, *own.conference_spellings),
        "models": _merged(league.models, own.models),
        "seasons": league.seasons | _calendars(league, seasons, file),
    }
    league = replace(league, **changes)
    league = replace(league, teams=_teams(league, entries, file))
    _check_corrections(league, file)
    _check_codes(league, own, seasons, file)
    if check_models and own.models:
        _check_models(league, list(own.models), file)
    return league


def _calendars(league: League, seasons: Table, file: Path) -> dict[int, Calendar]:
    calendars = {}
    for year, entry in seasons.items():
        if not year.isdecimal():
            raise wrong(file, f"`seasons.{year}` must be named by the year in which it ends")
        old = league.calendar(int(year))
        kept = {name: getattr(old, name) for name in old.__struct_fields__}
        named = typed(entry, Table, file, f"seasons.{year}")
        calendars[int(year)] = typed(kept | named, Calendar, file, f"seasons.{year}")
    return calendars


def _teams(league: League, entries: list[Table], file: Path) -> tuple[Team, ...]:
    teams = list(league.teams)
    for index, named in enumerate(entries):
        place = f"teams[{index}]"
        entry = typed(named | {"name": named.get("name", named.get("code", ""))}, Team, file, place)
        if "name" not in named and not league.has_unlisted_teams and is_new(teams, entry):
            problem = f"no team has the code {entry.code!r} in those seasons"
            raise wrong(file, f"in `{place}`: {problem}, and a new team needs a `name`")
        teams = with_entry(teams, entry, set(named))
    return tuple(teams)


def _check_corrections(league: League, file: Path) -> None:
    for fix in league.corrections:
        if fix.scores and fix.scores[0] == fix.scores[1] and league.allows_draws is False:
            problem = f"the correction for {fix.date} has an impossible score"
            raise wrong(fix.file or file, f"{problem}: its `scores` are level")


def _check_codes(league: League, own: League, seasons: Table, file: Path) -> None:
    """A rule for a team that does not exist would silently do nothing."""
    uses = {f"seasons.{year}.void_teams": s.get("void_teams", ()) for year, s in seasons.items()}
    for index, entry in enumerate(own.formats):
        uses |= {f"formats[{index}].{key}": codes for key, codes in entry.teams_named.items()}
    known = {team.code for team in league.teams}
    for place, codes in uses.items() if league.lists_all_teams else ():
        if unknown := sorted(set(codes) - known):
            raise wrong(file, f"in `{place}`: no team has the code {unknown[0]!r}")


def _check_models(league: League, names: list[str], file: Path) -> None:
    from courtrank.transforms.models.registry import MODELS

    for name in names:
        if name not in MODELS:
            raise wrong(file, f"`models.{name}` names no model. Use one of {', '.join(MODELS)}")
        typed(MODELS[name].table(league), MODELS[name].parameters, file, f"models.{name}")

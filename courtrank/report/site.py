"""Write a page for every season, and an index, into a folder that may hold other files too.

Each file ends in a seal: a comment with a hash of the league and the rest. Only a file whose seal
holds is ever replaced or removed, so one that the user wrote or edited is safe.
"""

from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from courtrank.config.settings import Settings
from courtrank.reading.lookup import Lookup, looking_up
from courtrank.report.fixtures import gather_fixtures, loaded_seasons
from courtrank.report.headlines import best_record, champion, top_rated
from courtrank.report.league_day import LeagueDay, Row
from courtrank.report.page import replace_file
from courtrank.report.rendering import assets, render
from courtrank.report.sections import gather
from courtrank.transforms.errors import InputError

INDEX = "index.html"


class Written(NamedTuple):
    changed: int
    unchanged: int
    removed: int


def write_site(settings: Settings, league: str | None, folder: Path) -> Written:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. With --all, give --out a folder.")
    with looking_up(settings, league) as lookup:
        site, seasons = _Folder(folder, lookup.league), loaded_seasons(lookup)
        if not seasons:
            raise InputError(f"{lookup.league} has no season to write. {lookup.coverage()}")
        pages = [f"{season}.html" for season in seasons]
        site.claim([INDEX, *pages, *assets()])
        changed = [site.write(name, text.encode()) for name, text in assets().items()]
        entries = []
        for name, (season, day) in zip(pages, seasons.items(), strict=True):
            page, entry = _season(lookup, season, day)
            changed.append(site.write(name, page))
            entries.append(entry | {"address": name})
        index = render("index.html", league=lookup.config, seasons=entries, in_site=True)
    changed.append(site.write(INDEX, index))
    return Written(sum(changed), len(changed) - sum(changed), site.remove_pages_but(pages))


def _season(lookup: Lookup, season: int, day: date | None) -> tuple[bytes, Row]:
    """Its page, which does not say when it was written, and its entry in the index."""
    if day is None:
        sections = gather_fixtures(lookup, season)
        return render("fixtures.html", **sections, in_site=True), {"name": sections["season_name"]}
    league_day = LeagueDay(lookup, day, season)
    sections = gather(league_day)
    return render("page.html", **sections, asked=None, written=None, in_site=True), {
        "name": league_day.season_name,
        "through": day if league_day.progress.played else None,
        "champion": champion(league_day, sections),
        "top_rated": top_rated(league_day, sections),
        "best_record": best_record(league_day, sections),
    }


class _Folder:
    def __init__(self, path: Path, league: str) -> None:
        self._path, self._league = path, league

    def claim(self, names: list[str]) -> None:
        """Before anything is written, so that a refusal leaves the folder as it was."""
        paths = (self._path / name for name in names)
        taken = [p.name for p in paths if (p.exists() or p.is_symlink()) and self._own(p) is None]
        if taken:
            raise InputError(
                f"{self._path} already has {', '.join(taken)}, which courtrank did not write for "
                f"{self._league}, or which changed since. Move {'them' if taken[1:] else 'it'} "
                "away, or give --out another folder."
            )

    def write(self, name: str, content: bytes) -> bool:
        """Whether the file had to change."""
        path, content = self._path / name, content.replace(b"\r\n", b"\n")
        if self._own(path) == content:
            return False
        replace_file(path, content + self._seal(path, content))
        return True

    def remove_pages_but(self, kept: list[str]) -> int:
        """Those of seasons that are no longer loaded."""
        pages = (path for path in self._path.glob("*.html") if path.stem.isdigit())
        gone = [path for path in pages if path.name not in kept and self._own(path) is not None]
        for path in gone:
            path.unlink()
        return len(gone)

    def _own(self, path: Path) -> bytes | None:
        """A file's content, if it is as we left it but for the line ends that Git may change."""
        if path.is_symlink() or not path.is_file():
            return None
        found, size = path.read_bytes().replace(b"\r\n", b"\n"), len(self._seal(path, b""))
        content = found[:-size]
        return content if found[-size:] == self._seal(path, content) else None

    def _seal(self, path: Path, content: bytes) -> bytes:
        """It covers the name too, so that a page which the user copied is theirs."""
        digest = sha256(f"{self._league}\n{path.name}\n".encode() + content).hexdigest()
        comment = "<!-- {} -->" if path.suffix == ".html" else "/* {} */"
        return f"\n{comment.format(f'courtrank {digest}')}\n".encode()

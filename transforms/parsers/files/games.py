"""A user's file or frame of games, as a LISTING."""

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers import college
from courtrank.transforms.parsers.files import cells, dates, layouts, results, team_rows, values
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.problems import flag, parse, refuse_bad_rows
from courtrank.transforms.parsers.files.table import Reading, Section, naming, read_sections
from courtrank.transforms.schemas import (
    BBREF,
    BBREF_GAME_ID,
    ESPN,
    LISTING,
    NBA,
    SEEDS_ONLY,
    VOID_NOTE,
    conform,
)
from courtrank.transforms.wording import counted

_OFF_SEASON_DAYS = 45  # a "Playoffs" row does not reach across such a pause
_TEAMS = ("first", "second")
_NO_TEAM = r"(?i)^([-–—?]*|n/a|null|nan|#(n/a|ref!|value!|name\?|div/0!))$"
_PLACEHOLDER = (
    r"(?ix) ^\(?( tb[adc](\W*\d*|\s\(.*) | to\sbe\s(determ|decid|announc|confirm)\w*"
    r"| (\w+\s)?(seed\W*\d+ | \#?\d+(st|nd|rd|th)?\W*(seed|place))"
    r"| (winner|loser|runner.up)\s(of\s.+|(game|match|semi|quarter|group|pool|[qs]f|g?\#?\d).*)"
    r"| (game|match|semi|quarter|group|pool|[qs]f)\S*\s?\w{1,2}\s(winner|loser|runner.up) )\)?$"
)
_BYE = r"(?i)^\W?bye(\W?| week)$"
_GARBLED = r"[\xa1-\xff]{4}"  # Cyrillic, Greek or Chinese read as Windows-1252
# The league (10 is the WNBA, 13 to 16 summer leagues) and kind of game, then the season's year.
_NBA_GAME_ID = r"^(?:00)?((?:1[03-6])?[1-6])(\d\d)0\d{4}(?:\.0)?$"
_ID_STAGES = values.NBA_STAGES | {102: "regular", 104: "playoff", 105: "cup_final"}
# When each kind of game is played, in months from the start of the id's year. Others are in summer.
_ID_FROM = {1: 9, 2: 10, 3: 13, 4: 15, 5: 16, 6: 12}
_ID_TO = {1: 10, 2: 20, 3: 15, 4: 22, 5: 20, 6: 12}

_first, _second, _day = pl.col("first"), pl.col("second"), pl.col("day")
_scores = pl.col("score", "first_score", "second_score")


def read_games(content: bytes | pl.DataFrame, name: str, options: ReadOptions) -> Reading:
    with naming(name):
        sections = read_sections(content, options, layouts.NAMES, layouts.lacks)
        positions = list(map(layouts.positions_in, sections))
        rows = pl.concat(map(cells.game_cells, sections, positions), how="diagonal")
        rows = _with_dividers(dates.with_days(rows, options.date_order), sections[0])
        rows = _with_states(team_rows.with_opponents(rows.filter(_is_game(rows, sections[0]))))
        rows = _with_teams(results.with_results(rows), checks_letters=options.encoding is None)
        left_out, seeds = rows["left_out"].drop_nulls(), _seeds_only(rows)
        rows = rows.filter(pl.col("left_out").is_null())
        rows = team_rows.once_each(results.with_odd_scores_flagged(rows, options.allows_draws))
        refuse_bad_rows(rows)
        if rows.is_empty():
            raise InputError(
                "it has a header but no games that count. A game needs a date and two teams, and "
                "preseason and cancelled games are left out."
            )
        rows = _with_providers(_home_and_away(dates.with_times(rows, options.time_zone)))
        summary = _summary(sections[0], positions[0], rows, left_out)
        return Reading(pl.concat([conform(rows, LISTING), seeds]), summary)


def _with_dividers(rows: pl.DataFrame, top: Section) -> pl.DataFrame:
    """Each row with the stage that the nearest `divider` or title above it names."""
    titles = map(values.stage_word, cells.headings(top.grid.cells[: top.start]).drop_nulls())
    title, divider = pl.lit(next(filter(None, titles), None), pl.String), pl.col("divider")
    rows = parse(rows, lambda text: values.stage_word(text or ""), "heading", divider=pl.String)
    return rows.with_columns(divider.forward_fill().fill_null(title), part=divider.cum_count())


def _is_game(rows: pl.DataFrame, top: Section) -> pl.Expr:
    """Anything that might be a game, however faulty. Titles, totals and footers are not."""
    is_dated, date, has_teams = pl.col("is_dated"), pl.col("date"), pl.col(_TEAMS) != ""
    has_digits = pl.any_horizontal(_scores.str.contains(r"^\d"))
    is_game = is_dated & (pl.any_horizontal(has_teams) | has_digits)
    if not rows["is_dated"].all():
        known = pl.concat(rows.filter(is_dated)[side].unique() for side in _TEAMS).implode()
        is_total = pl.any_horizontal(pl.col("date", *_TEAMS).str.contains(values.TOTAL))
        # With no score to go by, any two names below the first game may be a result.
        is_bare = ~has_digits.any() & is_dated.cum_max() & ~date.is_in(list(top.header))
        is_game |= (has_digits | ~date.str.contains(_PLACEHOLDER)) & (
            pl.any_horizontal(pl.col(_TEAMS).is_in(known) & has_teams)
            | (pl.any_horizontal(has_teams) & has_digits & ~is_total)
            | (pl.all_horizontal(has_teams) & (is_bare | date.str.contains(r"^$|^\d|\d$")))
        )
    return pl.col("heading").is_null() & is_game


def _with_states(rows: pl.DataFrame) -> pl.DataFrame:
    """Each row's season, stage and status, and why it is `left_out`."""
    rows = parse(rows, values.season, "season", season=pl.Int32)
    cause = "a game on {} cannot be in season {} (--column season= takes seasons from the dates)"
    rows = flag(rows, (pl.col("season") - _day.dt.year()).abs() > 1, cause, _day, "season")
    rows = parse(rows, values.stage, "stage", "playoff", stage=pl.String)
    rows = parse(rows, values.status, "status", status=pl.String)
    status, is_scored = pl.col("status"), pl.any_horizontal(_scores.str.contains("[1-9]"))
    cause = "it has a score, but its status is empty (--column status= takes every score as final)"
    rows = flag(rows, status.is_null() & is_scored & (status == values.FINAL).any(), cause)
    pauses = (_day.diff().dt.total_days().abs() > _OFF_SEASON_DAYS).fill_null(False).cum_sum()
    divider = pl.when(pauses.over("part") == 0).then("divider")
    kind, year = rows["game_id"].str.extract_groups(_NBA_GAME_ID).struct.unnest().cast(pl.Int32)
    month = (_day.dt.year() - year) % 100 * 12 + _day.dt.month()
    start, end = kind.replace_strict(_ID_FROM, default=4), kind.replace_strict(_ID_TO, default=10)
    fits = month.is_between(start, end) | pl.col("game_id").str.starts_with("00")
    is_nba_id = (month <= 24) & (fits.filter(month <= 24).mean() > 0.8)  # a few seasons ran late
    by_id = pl.when(is_nba_id).then(kind.replace_strict(_ID_STAGES, default=values.SKIPPED))
    stage = pl.coalesce(by_id, "stage", divider)
    is_void = pl.col("note").str.contains(f"(?i){VOID_NOTE}") | (status == values.SKIPPED)
    unranked = pl.when(stage == values.SKIPPED).then(pl.lit("preseason or All-Star"))
    left_out = unranked.when(is_void).then(pl.lit("postponed, cancelled or void"))
    return rows.with_columns(by_id=by_id, stage=stage, left_out=left_out)


def _with_teams(rows: pl.DataFrame, *, checks_letters: bool) -> pl.DataFrame:
    teams = pl.col(_TEAMS)
    names = pl.concat(rows[side] for side in _TEAMS).unique()

    def any_team(pattern: str) -> pl.Expr:
        return pl.any_horizontal(teams.is_in(names.filter(names.str.contains(pattern)).implode()))

    is_scored = pl.col("has_margin") & (pl.col("first_score") + pl.col("second_score") > 0)
    is_open = any_team(_BYE) | (any_team(_PLACEHOLDER) & ~is_scored.fill_null(False))
    rows = flag(rows, any_team(_PLACEHOLDER), "it has a score, but a placeholder for a team")
    if checks_letters and names.str.contains(_GARBLED).sum() > 1:
        cause = "its letters look wrong. Name the file's encoding, as in --encoding cp1251"
        rows = flag(rows, any_team(_GARBLED), cause)
    is_marked = any_team(r"^(@|at|vs\.?) ") | pl.any_horizontal(teams.is_in(list("@" + names)))
    cause = "a team's name has @ or vs before it. Move those marks to a column called venue"
    rows = flag(rows, is_marked, cause)
    rows = flag(rows, any_team(_NO_TEAM), "a team is missing")
    rows = flag(rows, any_team("^.{201}"), "a team's name has over 200 characters")
    rows = rows.with_columns(
        values.without_rank(*_TEAMS, "first_name", "second_name"),
        pl.col("left_out").fill_null(pl.when(is_open).then(pl.lit("bye or placeholder"))),
    )
    is_same = _first.str.to_lowercase() == _second.str.to_lowercase()
    return flag(rows, is_same, "'{}' plays itself", _first)


def _seeds_only(rows: pl.DataFrame) -> pl.DataFrame:
    if "home_seed" not in rows:
        return LISTING.to_frame()
    rows = rows.filter(pl.col("left_out").is_not_null(), college.has_seed, _day.is_not_null())
    rows = rows.with_columns(home=_first, away=_second, game_date=_day, stage=pl.lit(SEEDS_ONLY))
    return conform(rows.drop("home_score", "away_score", strict=False), LISTING)


def _home_and_away(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(pl.coalesce(pl.col(f"{s}_name").replace("", None), s) for s in _TEAMS)
    sides = {
        side + part: pl.when("is_swapped").then(other + part).otherwise(usual + part)
        for side, (usual, other) in (("home", _TEAMS), ("away", _TEAMS[::-1]))
        for part in ("", "_name", "_score")
    }
    return rows.with_columns(pl.col("note", "arena").replace("", None), game_date=_day, **sides)


def _with_providers(rows: pl.DataFrame) -> pl.DataFrame:
    """An id is kept where it is plain whose it is. Spreadsheets drop the NBA's leading zeros."""
    typed = pl.col("game_id").str.strip_suffix(".0")
    provider = (
        pl.when(pl.col("by_id").is_not_null())
        .then(pl.lit(NBA))
        .when(typed.str.contains(f"^{BBREF_GAME_ID}$"))
        .then(pl.lit(BBREF))
        .when(pl.col("is_espn") & typed.str.contains(r"^\d{9}$"))
        .then(pl.lit(ESPN))
    )
    whole = pl.when(provider == NBA).then(typed.str.zfill(10)).otherwise(typed)
    return rows.with_columns(
        provider=provider, provider_id=pl.when(provider.is_not_null()).then(whole)
    )


def _summary(top: Section, used: dict[str, int], rows: pl.DataFrame, left_out: pl.Series) -> str:
    read = [f"{n} from {top.label(used[n])}" for n in layouts.NAMES if n in used]
    read += ["stages from the NBA's game ids"] * bool(rows["by_id"].count())
    notes = ["Each row is one team's side of a game."] * bool(rows["is_by_team"].any())
    notes += ["No game has a score, so all are fixtures."] * (not rows["first_score"].count())
    if rows["is_stamp"].any():
        notes.append("Took midnight stamps as plain dates (--time-zone UTC reads them as times).")
    if neutral := int(rows["is_neutral"].sum()):
        games = "every game" if neutral == len(rows) else counted(neutral, "game")
        why = "as marked" if rows["has_host"].all() else "where no column says who was at home"
        notes.append(f"Took {games} as neutral, {why}.")
    counts = left_out.value_counts().sort("left_out").rows()
    notes += [f"Left out {counted(number, f'{why} row')}." for why, number in counts]
    return f"Read {', '.join(read)}.\n{' '.join(notes)}".strip()

"""Any layout's rows as the same columns of text, with providers' codes spelled out."""

import re

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers import college
from courtrank.transforms.parsers.files import dates, values
from courtrank.transforms.parsers.files.headers import key
from courtrank.transforms.parsers.files.layouts import HOME, NAMES, TEAM, WINNER, layout_of
from courtrank.transforms.parsers.files.problems import parse
from courtrank.transforms.parsers.files.table import Positions, Section

_SIDES = ("first", "second", "first_score", "second_score")  # first is home, team 1 or the winner
_ESPN_SEASON_TYPES = {"1": "preseason", "2": "regular", "3": "playoff", "5": "play-in"}
_ESPN_GAME_TYPES = {"ALLSTAR": "All-Star", "CC": "cup final"}
_ESPN_HEADERS = {"teamdisplayname", "homedisplayname", "statustypename", "espnid", "espngameid"}
_ROUND_LETTERS = {"p": "play-in"} | dict.fromkeys("qscft", "playoff")  # FiveThirtyEight's
Columns = dict[str, pl.Series]  # by their header's key
Keys = dict[str, str]  # the header's key for each of our names


def game_cells(section: Section, positions: Positions) -> pl.DataFrame:
    layout = layout_of(section.matches)
    columns = dict(zip(section.keys, section.cells, strict=True))
    header = {name: section.keys[place] for name, place in positions.items()}
    if {"playerid", "athleteid", "personid"} & columns.keys() and layout == TEAM:
        raise InputError("it has a row for each player. Import a file of games or of team totals.")
    scores = [name for name in positions if "score" in name]
    is_unordered = len(scores) == 2 and layout[2] not in scores  # the winner takes the higher
    sides = dict(zip((*layout[:2], *(scores if is_unordered else layout[2:])), _SIDES, strict=True))
    rows = section.framed(positions, ["date", *layout[:2]], scores).rename(sides, strict=False)
    rows = rows.with_columns(pl.lit("").alias(n) for n in (*NAMES, *_SIDES) if n not in rows)
    if header.get("score1") == "tm":  # Sports Reference puts a poll rank after the opponent
        rows = rows.with_columns(pl.col("second").str.replace(r" \(\d\d?\)$", ""))
    rows = rows.with_columns(first_name="first", second_name="second")
    if layout == HOME and "homeconferenceid" in columns:
        rows = _with_college_facts(rows, columns, header)
    if "matchup" in header:
        rows = _from_matchups(rows, columns.get("teamabbreviation"), "winner" in header)
    letter = pl.col("winner").str.extract(values.LETTER).str.to_uppercase()
    rows = rows.with_columns(winner=letter.fill_null(pl.col("winner")))
    if "score" in header:  # these follow the order of the team columns, but a winner's comes first
        if rows["score"].str.contains(r"\d ?[-–] ?\d").any():  # then 19:30 is a fixture's time
            rows = rows.with_columns(pl.col("score").str.replace(r"^\d\d?:[0-5]\d(\D+|$)$", ""))
        if layout == TEAM:  # 70-55 beside an L is L 70-55
            lettered = (letter + pl.col("score")).str.extract(r"^(.\d.*)")
            rows = rows.with_columns(score=pl.coalesce(lettered, "score"))
        is_turned = layout == HOME and positions["home"] > positions["away"]
        kinds = dict.fromkeys(_SIDES[:1:-1] if is_turned else _SIDES[2:], pl.String)
        rows = parse(rows, values.score_pair, "score", **kinds)
    if header.get("venue") == "home1":
        rows = _with_massey_venues(rows, columns.get("home2"))
    rows = _with_sides(_with_states(rows, columns, header), header, layout == WINNER)
    return _with_whole_dates(rows, columns, header).with_columns(
        pl.col(_SIDES[:2]).replace(section.grid.codes),
        pl.col(_SIDES[2:]).fill_null(""),
        layout=pl.lit(layout[0]),
        heading=headings(section.cells),
        is_espn=not _ESPN_HEADERS.isdisjoint(columns),
        is_unordered=is_unordered,
        is_half=scores == ["score1"],
        is_by_team=layout == TEAM and ("venue" in header or "opp" in header.get("team2", "opp")),
    )


def _with_college_facts(rows: pl.DataFrame, columns: Columns, header: Keys) -> pl.DataFrame:
    """A school is named without its nickname, as it is when the same file is fetched."""
    if not all(header[side].startswith(side) for side in HOME[:2]):  # --column changed them
        return rows
    blank = pl.repeat("", len(rows), eager=True)
    text = pl.DataFrame({name: columns.get(key(name), blank) for name in college.COLUMNS})
    schools = (
        pl.coalesce(columns.get(f"{side}location", blank).replace("", None), ours).alias(ours)
        for side, ours in zip(HOME[:2], _SIDES, strict=False)
        if header[side] == f"{side}displayname"
    )
    return rows.with_columns(*schools, *college.college_facts(text))


def _with_whole_dates(rows: pl.DataFrame, columns: Columns, header: Keys) -> pl.DataFrame:
    if header["date"] == "day" and {"year", "month"} <= columns.keys():
        parts = (columns[part] for part in ("year", "month", "day"))
        whole = (pl.coalesce(p.cast(float, strict=False).cast(int, strict=False), p) for p in parts)
        rows = rows.with_columns(date=pl.concat_str(whole, separator=" "))
    if header["date"] == "daynum":
        raise InputError(
            "its day numbers count from a date that it does not give. Add a DayZero column with "
            "each season's day 0 (March Mania has it in its file of seasons), or a date column."
        )
    return rows.with_columns(
        pl.col("date").str.strip_chars(),
        # A time with a date of its own need not be on the day that the date column gives.
        pl.col("time").str.replace(r".*(19[1-9]|20\d)\d.*", ""),
        zone=dates.zone_named(f"{header['date']} {header.get('time')}"),
        days_on=columns.get("daynum", pl.lit("?")) if header["date"] == "dayzero" else pl.lit("0"),
    )


def _with_states(rows: pl.DataFrame, columns: Columns, header: Keys) -> pl.DataFrame:
    if header.get("stage") == "seasontype":
        kinds, stages = columns.get("typeabbreviation"), rows["stage"].replace(_ESPN_SEASON_TYPES)
        stages = stages if kinds is None else kinds.replace_strict(_ESPN_GAME_TYPES, default=stages)
        rows = rows.with_columns(stage=stages)
    marks = set(rows["playoff"].unique())
    if marks <= {"", *_ROUND_LETTERS} and (marks & set("pqsc") or marks == {"", "f"}):
        rows = rows.with_columns(pl.col("playoff").replace(_ROUND_LETTERS))
    for word in filter(columns.__contains__, ("canceled", "cancelled", "postponed", "forfeit")):
        is_so = columns[word].str.to_lowercase().replace_strict(values.BOOLEANS, default=False)
        rows = rows.with_columns(status=pl.when(is_so).then(pl.lit(word)).otherwise("status"))
    return rows


def _with_massey_venues(rows: pl.DataFrame, home2: pl.Series | None) -> pl.DataFrame:
    """Massey gives each team 1 at home, -1 away and 0 on a neutral floor."""
    own = rows["venue"].cast(float, strict=False)
    if home2 is None and -1 not in own:  # then it answers yes or no
        return rows
    side = own if home2 is None else (own - home2.cast(float, strict=False).fill_null(0)).sign()
    letters = side.replace_strict({1: "H", -1: "A", 0: "N"}, default=None, return_dtype=pl.String)
    return rows.with_columns(venue=pl.coalesce(letters, "venue"))


def _with_sides(rows: pl.DataFrame, header: Keys, is_winner_first: bool) -> pl.DataFrame:
    """Marks whose meaning depends on the rest of their column."""
    venue, neutral, winner = pl.col("venue"), pl.col("neutral"), pl.col("winner")
    marks = set(rows["venue"].str.to_lowercase().unique())
    # Sports Reference marks only away and neutral games, and lists fixtures under Winner too.
    is_sparse = bool(marks & {"@", "at"} and not marks & {"h", "home"}) or marks == {"", "n"}
    if re.search("home(?!.*away)", header.get("venue", "")) and marks <= {"", *values.BOOLEANS}:
        sides = {word: "H" if is_home else "A" for word, is_home in values.BOOLEANS.items()}
        venue = venue.str.to_lowercase().replace(sides)
    elif is_sparse:
        venue = venue.replace(["", "v", "V"], "H")
    if is_winner_first:
        is_to_come = (pl.col("first_score") == "") & (is_sparse and "winner_score" in header)
        winner = pl.when(is_to_come).then(pl.lit("")).otherwise("first")
    elif re.fullmatch("(home|team)*w[io]ns?", header.get("winner", "")):
        answers = {word: "1" if has_won else "2" for word, has_won in values.BOOLEANS.items()}
        winner = winner.str.to_lowercase().replace(answers)
    elif {"away", "home_score"} <= header.keys():
        winner = winner.replace(["W", "L"], "")  # whose win is not said, and the scores do say
    # An occasional N in an otherwise empty column stands for neutral, not for no.
    is_marked = neutral.is_in(["", "N"]).all() & ((neutral == "N").mean() < 0.5)
    neutral = pl.when(is_marked).then(neutral.replace("N", "yes")).otherwise(neutral)
    return rows.with_columns(venue=venue, neutral=neutral, winner=winner)


def _from_matchups(rows: pl.DataFrame, own: pl.Series | None, has_outcome: bool) -> pl.DataFrame:
    """DEN @ LAL is as Denver's row has it, though some feeds give both rows the same text."""
    parts = rows["matchup"].str.extract_groups(r"(?i)^(.+?) (?:(@|at)|vs?\.?) (.+)$")
    left, at, right = parts.struct.unnest().fill_null("")
    is_turned = pl.lit(False if own is None else own == right)
    is_live = (pl.col("winner") == "") & has_outcome  # the NBA's W or L is blank until a game ends
    return rows.with_columns(
        first=pl.when(is_turned).then(right).otherwise(left),
        second=pl.when(is_turned).then(left).otherwise(right),
        venue=pl.when(is_turned != (at != "")).then(pl.lit("@")).otherwise(pl.lit("H")),
        status=pl.when(is_live).then(pl.lit("live")).otherwise("status"),
    )


def headings(cells: pl.DataFrame) -> pl.Series:
    """The text of each row that says one thing only, such as "Playoffs"."""
    cells = cells.with_columns(pl.first().str.replace(r"^[0-9]{1,6}$", ""))  # a row's own number
    text = pl.coalesce(pl.when(pl.col(name) != "").then(name) for name in cells.columns)
    first = cells.select(text).to_series()
    is_alone = pl.all_horizontal((pl.all() == "") | (pl.all() == pl.lit(first)))
    return cells.select(pl.when(is_alone).then(pl.lit(first))).to_series()

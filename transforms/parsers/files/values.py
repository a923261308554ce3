"""A cell's text as a score, a season, a stage, a team or a yes. A ValueError names the fault."""

import re
import unicodedata
from functools import lru_cache

import polars as pl

from courtrank.transforms.parsers.files.headers import key
from courtrank.transforms.parsers.files.problems import shown, unknown

MOST_POINTS = 100_000
SKIPPED = "skipped"  # the stage or status of a row that is no game of the season
FINAL, FORFEIT, UNPLAYED = "final", "forfeit", "unplayed"
BOOLEANS = dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x", "✓", "✔"), True)
BOOLEANS |= dict.fromkeys(("0", "0.0", "false", "f", "no", "n"), False)
# The first digit of the NBA's game and season ids.
NBA_STAGES = dict(enumerate((SKIPPED, "regular", SKIPPED, "playoff", "play_in", "cup_final"), 1))

BLANK = r"(?i)^([-–—?.: ]*|n/?a|nan|nat|null|none|<na>|\\n)$"
is_blank = re.compile(BLANK).match
TOTAL = r"(?i)^(grand |sub)?(totals?|sum|average|mean)\b"
TIME = r"(?i)\d:\d\d|\d ?[ap]\.?m\b"
LETTER = r"(?i)^(?:ot ?)?([wl])(?:in|on|os[est])?\W*(?:\d?ot\d?\W*)?$"  # a win or a loss
_RANK_OR_STAR = r"^(?:\(\d\d?\)|(?:#|No\.) ?\d\d?) |(\w\w\.?) ?\*+$"
_NOT_YET = re.compile(r"tb[adc]|vs?|ppd|postponed|cancell?ed|scheduled|unplayed|notplayed")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_REMARK = r" ?[(/]? ?(\d? ?ot\d?|a\.?e\.?t\.?|(?<=[\d (])(ff?|forfeit(ed)?))\)?$"
_SCORE_PAIR = re.compile(r"(?:([wltd]),? ?)?(\d+|w|l|ff?) ?(?:[-–—−:]|to) ?(\d+|w|l|ff?)")
_SEASON = re.compile(r"(?:season )?(\d{4}|\d\d(?= ?\D))(?: ?[-–—/_] ?(\d{4}|\d\d))?(?: season)?")
_STAGES = {
    SKIPPED: r"pre(season)?|exhibition|exh|friendly|scrimmage|allstar|summerleague",
    "cup_final": r"((nba|commissioners)?cup|inseasontournament)(final|championship)",
    "play_in": r"pi|playin(tournament|round|showdown)?",
    "regular": r"reg(ular)?(season)?|rs|season|league|group(stage|[a-z])?|pool(play|[a-z])?"
    r"|roundrobin|(non)?conf(erence)?|(emirates)?nba(emirates)?cup|inseasontournament"
    r"|nc|ts|top(16|sixteen)",
    "playoff": r"playoff|post(season)?|po|knockout(stage)?|championship|(first|second|1st|2nd)round"
    r"|(nba|wnba|grand|(east|west)(ern)?)?(conf(erence)?)?((quarter|semi)?final|semi)|[qs]f|wildcard"
    r"|roundof\d+|ncaa|nit|ctourn|conft|(ncaa|conf(erence)?)?tourn(ament|ey)|finalfour|sweet16"
    r"|elite8|ff",
}
_PLAYOFF_ROUND = re.compile(r"(?<!non)playoff|^(east|west).*round|^(third|3rd)place")
_VENUES = {"home": "h|home|vs", "away": "[a@rv]|away|at|road|visitor", "neutral": "n|neutral.*"}
_STATUSES = {
    SKIPPED: r"ppd|postponed|cancell?ed|abandoned|void|nocontest|uncontested|(called|rained)off",
    FORFEIT: r".*forfeit.*|ff|walkover|wo",
    FINAL: r"final.*|(f|ft|fulltime)(\d?ot\d?)?|(game|match)?(finished|completed?|ended)|played"
    r"|closed|post|official|done|true|a[eo]t|after(ot|overtime)",
    UNPLAYED: r"scheduled|upcoming|not(started|played)|unplayed|ns|pre(game)?|tb[adc]|pending|false"
    r"|fixture|ifnecessary|in|inprogress|live|half(time)?|ht|suspended|delayed|(end|start)?(of)?"
    r"(q\d|\dq|period|(\d(st|nd|rd|th)|first|second)(qtr|quarter|half|period)?)",
}


def kind(word: str, patterns: dict[str, str]) -> str | None:
    return next((name for name, words in patterns.items() if re.fullmatch(words, word)), None)


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("−", "-").lstrip("'")


def is_unplayed(text: str) -> bool:
    return bool(is_blank(text) or _NOT_YET.fullmatch(key(text)))


def number(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text := text.replace(",", ".")) else None


@lru_cache(1_000)
def score(text: str) -> int | None:
    if is_unplayed(text):
        return None
    points = number(re.sub(rf"{_REMARK}|,(?=\d{{3}}\b)", "", plain(text)))
    if points is None:
        raise ValueError(f"the score {shown(text)} is not a number")
    if not 0 <= points <= MOST_POINTS or points % 1:
        raise ValueError(f"the score {shown(text)} is not a whole number from 0 to {MOST_POINTS:,}")
    return int(points)


def score_pair(text: str) -> list[str]:
    """Both scores from one cell. A W or L before them says which way round they go."""
    if is_unplayed(text):
        return ["", ""]
    written = plain(text)
    pair = _SCORE_PAIR.fullmatch(written) or _SCORE_PAIR.fullmatch(re.sub(_REMARK, "", written))
    if not pair:
        raise ValueError(f"the score {shown(text)} is not two numbers like 102-99")
    letter, *scores = pair.groups()
    if letter in ("w", "l"):
        scores.sort(key=lambda digits: digits.zfill(9), reverse=letter == "w")
    return [scores[0], scores[1] + written[pair.end() :]]  # a remark may say forfeit


def season(text: str) -> int | None:
    """The year in which a season ends."""
    if is_blank(text):
        return None
    written = re.sub(r"^([12])[,. '’](\d{3})(?:[.,]0+)?$", r"\1\2", plain(text))
    year = number(written)
    if year is not None and 1_000 <= year <= 9_999 and not year % 1:
        return int(year)
    if years := _SEASON.fullmatch(written):
        start = int(years[1]) + 2000 * (len(years[1]) == 2)
        for end in (start, start + 1):
            if str(end).endswith(years[2] or ""):
                return end
    raise unknown("season", text, "like 2024 or 2023-24")


def boolean(text: str, name: str) -> bool | None:
    if is_blank(text):
        return None
    word = re.sub(r"[.,]0*$", "", plain(text))
    word = {"neutral": "yes", "home": "no"}.get(word, word)
    if word not in BOOLEANS:
        raise unknown(name, text, "yes or no")
    return BOOLEANS[word]


def stage_word(text: str) -> str | None:
    if re.fullmatch(r"[1-6](19|20)\d\d", text):
        return NBA_STAGES[int(text[0])]
    word = re.sub(r"^(\d{4}|\d{6})?(w?nba(?=p|reg))?|(games?|s)?(\d{4})?$", "", key(text))
    return kind(word, _STAGES) or kind(word + "s", _STAGES)


def stage(text: str, playoff: str) -> str | None:
    """From a column of stages, or else from one that asks whether a game was in the playoffs."""
    if found := stage_word(text) or ("playoff" if _PLAYOFF_ROUND.search(key(text)) else None):
        return found
    if not is_blank(text):
        raise unknown("stage", text, "regular, play-in, playoff, cup final or preseason")
    answer = stage_word(playoff) or boolean(playoff, "playoff")
    return ("playoff" if answer else "regular") if isinstance(answer, bool) else answer


def venue(text: str) -> str | None:
    """Where the first of two teams played."""
    return kind(key(text) or text, _VENUES)


def status(text: str) -> str | None:
    found = kind(key(text).removeprefix("status"), _STATUSES)
    if found or is_blank(text):
        return found
    if re.search(TIME, text):  # a tip-off time, or the game clock
        return UNPLAYED
    raise unknown("status", text, "final, forfeit, scheduled, live or cancelled")


def without_rank(*columns: str) -> pl.Expr:
    """Teams' names, less a poll's rank before them or a footnote's star after."""
    return pl.col(*columns).str.replace_all(_RANK_OR_STAR, "$1")

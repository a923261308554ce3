"""The ways in which a table can list games, and which of its columns hold what."""

import re
from itertools import pairwise

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files import values
from courtrank.transforms.parsers.files.headers import Matches, compounds
from courtrank.transforms.parsers.files.table import Positions, Section
from courtrank.transforms.schemas import BBREF_GAME_ID

_HOME = "home host hosts homeneutral local h"
_AWAY = "away visitor visitors visiting visitorneutral awayneutral road guest guests vis a v"
_WINNER, _LOSER = "winner winning winnertie won win w", "loser losing losertie lost lose l"
_OPPONENT, _CODE = "opponent oppt opp", "abbr abbrev abbreviation code tricode"
_POINTS = "score pts points pt goals runs"
_MORE_POINTS = f"{_POINTS} " + compounds("team final", _POINTS)
_COUNTER = r"|unnamed.*|.*(id|no|nr|number|code|game|match|round|week|day|court|rank|seed)"
_UNNAMED, _FLOOR = r"|unnamed.*|x?\d*", r".*(home|away|loc).*"
_PAIR, _NUMBER = r"\d ?([-–—−:]|to) ?\d", r"^\d{1,3}(\.0)?$"
_SCORELINE = r"^(?!\D*([01]?\d|2[0-3]):[0-5]\d)\D*\d{1,3}( ?[-–—−:] ?|,\D+)\d{1,3}(\D*$| ?\()"
_OUTCOME = r".*(win|winner|teamwins|won|outcome|margin|diff)|mov"
_CHOICE = "Pass --column {2}=HEADER --column {3}=HEADER, or --column score=HEADER for one cell."
_UNFINISHED = r"(?i)half.?time|progress|[a-z] qtr|(^|_)scheduled|postponed|cancel"
_STATE = rf"{_UNFINISHED}|final|finished|^(live|post)$|^q\d"


def _team(side: str, short: str = "") -> tuple[str, ...]:
    whole_words = " ".join(word for word in side.split() if len(word) > 3)
    return (
        f"{whole_words} {compounds(side, 'team side club school')}",
        compounds(side, "displayname teamdisplayname fullname teamfullname"),
        compounds(side, "teamname"),
        compounds(side, "name player"),
        compounds(side, f"{_CODE} {compounds('team', _CODE)}") + short,
        compounds(side, "id teamid"),
    )


# Headers by their key, from the best to the last resort.
NAMES = {
    "date": (
        compounds("game match event gm", "date") + " dateplayed dateofgame",
        "date datum fecha",
        "datetime gamedatetime gamedateest gamedatetimeest startdate playedon",
        "dateutc datetimeutc gamedatetimeutc commencetime gameday",
        "timestamp starttime tipoff kickoff when played matchday day dayzero",
        "daynum",
    ),
    "time": ("gametime gmtime timeet timeutc", "start startet tip"),
    "home": _team(_HOME),
    "away": _team(_AWAY),
    "home_score": (compounds(_HOME, _MORE_POINTS) + " fthg hg",),
    "away_score": (compounds(_AWAY, _MORE_POINTS) + " ftag ag",),
    "winner": (*_team(_WINNER), "wl"),
    "loser": _team(_LOSER),
    "winner_score": (compounds(_WINNER, _MORE_POINTS),),
    "loser_score": (compounds(_LOSER, _MORE_POINTS),),
    "team1": (
        *("teama teamone team1name player1 playera", "team school", "teamdisplayname"),
        *("teamname", "teamabbr teamabbreviation", "teamid"),
    ),
    "team2": ("teamb teamtwo team2name player2 playerb", *_team(_OPPONENT, " opp")),
    "score1": (compounds("1 t1 team1 teama tm team", _POINTS) + " scorea ptsa pointsa pointsfor",),
    "score2": (
        compounds(_OPPONENT, _MORE_POINTS),
        compounds("2 t2 team2 teamb", _POINTS) + " scoreb ptsb pointsb pointsagainst",
    ),
    "score": (f"{_POINTS} finalscore scores final",),
    "result": ("gameresult rslt ft fulltime",),
    "matchup": (),
    "plus_minus": (),
    "venue": (
        "location site loc wloc gamelocation teamloc where homeaway homeoraway teamhomeaway ha han "
        "vh ishome ishome1 home1 athome homegame homeflag",
    ),
    "neutral": (compounds("neutral", "is site court floor venue ground field"), "isneutralsite"),
    "stage": ("gametype seasontype seastyp gamestage seasonstage", "phase type round seasonid"),
    "playoff": ("playoffs isplayoff isplayoffs playoffgame postseason ispostseason",),
    "season": ("seasonyear seasonend seasonendyear", "yearid"),
    "status": ("gamestatustext statustypename", "status gamestatus matchstatus", "completed"),
    "game_id": ("matchid espnid espngameid",),
    "has_margin": (),
    "note": ("notes remarks gameremarks notesheadline", "comment comments"),
    "arena": ("arenaname stadium venuename venuefullname",),
}

Layout = tuple[str, str, str, str]  # our names for the first and second team, and for their scores
HOME: Layout = ("home", "away", "home_score", "away_score")
TEAM: Layout = ("team1", "team2", "score1", "score2")
WINNER: Layout = ("winner", "loser", "winner_score", "loser_score")


def layout_of(matches: Matches) -> Layout:
    nearest = min(HOME, TEAM, WINNER, key=lambda n: [-len(matches.keys() & p) for p in (n[:2], n)])
    return TEAM if set(nearest[:2]) - set(matches) and _needs_no_opponent(matches) else nearest


def _needs_no_opponent(matches: Matches) -> bool:
    """Whether a matchup names both teams, or each team's score has a row that can be paired."""
    groups = ({"team1"}, {"score", "score1"}, {"game_id", "venue", "home"})
    return "matchup" in matches or all(names & matches.keys() for names in groups)


def lacks(matches: Matches) -> list[str]:
    teams = () if _needs_no_opponent(matches) else layout_of(matches)[:2]
    return [name for name in ("date", *teams) if name not in matches]


def positions_in(section: Section) -> Positions:
    """The column that is read for each of our names."""
    matches, layout, chosen = section.matches, layout_of(section.matches), section.chosen
    known = {place for places in matches.values() for place in places}
    unread = [place for place in range(len(section.keys)) if place not in known]
    free_throws = section.named("ft") if section.named("fg.*") else []
    loose = [p for n in ("score", "result") for p in matches.get(n, ()) if p not in free_throws]
    found = _scores(section, layout, loose)
    if found.get("score2") in matches.get("team2", ())[1:]:  # one Opp is a name, one a score
        matches["team2"].remove(found["score2"])
    # Under any other header, the values still show a column of outcomes or of states.
    outcomes = section.named("(?!.*(ats|spread|cover|bet|streak)).*", unread) * (layout == TEAM)
    winners = section.holding(r"^\D+$", loose)[:1]  # a Result of W and L, H and A, or names
    winners = winners or section.holding(values.LETTER, section.having("(?i)^l", outcomes))
    states = section.having(_STATE, section.named(".*stat(us|e).*", unread))
    states += section.holding(_STATE, section.having(_UNFINISHED, unread))
    for name, places in (("winner", winners), ("status", states[:1])):
        if places and name not in chosen:
            matches.setdefault(name, places)
    if not (found or "winner" in matches or chosen & {"score", *layout[2:]}):
        _refuse_unread_scores(section, layout, unread)
    stages = matches.get("stage", [])
    understood = section.holding(values.stage_word, stages)
    if stages and ("stage" in chosen or section.keys[stages[0]] not in NAMES["stage"][1].split()):
        matches["stage"] = understood or stages
        found["stage"] = section.position("stage")
    elif understood:
        found["stage"] = understood[0]
    plain = ["date", *layout[:2], "winner", "neutral", "playoff", "season", "status", "has_margin"]
    plain += ["matchup", "plus_minus"] if layout[1] not in matches else []
    found |= {name: section.position(name) for name in plain if name in matches}
    times = [] if "time" in chosen else section.named("starttime|tipoff|kickoff")
    found |= {"time": times[0]} if times and times[0] != found["date"] else {}
    if "game_id" not in chosen:  # a saved page has it under no header
        ids = section.having(f"^{BBREF_GAME_ID}$", section.named(_UNNAMED, unread))
        found |= {"game_id": ids[0]} if ids else {}
    found |= {n: matches[n][0] for n in ("time", "game_id", "note", "arena") if n in matches}
    return _places(section, layout) | found


def _scores(section: Section, layout: Layout, loose: list[int]) -> Positions:
    matches, names = section.matches, layout[2:]
    named = {name: section.position(name) for name in names if name in matches}
    is_named = len(named) == 2 and "score" not in section.chosen & matches.keys()
    if not section.chosen & {"score", *names}:
        rivals = [[place] for place in section.holding(_PAIR, loose)]
        _require_one_score(section, layout, [list(named.values())] * is_named + rivals)
    if is_named:
        return named
    if cells := section.holding(_PAIR if layout == TEAM else rf"^\d*{_PAIR}", loose):
        return {"score": cells[0]}
    words = [re.sub(r"(duplicated)?\d*$", "", key) for key in section.keys]  # PTS.1 is a PTS too
    for place, neighbours in enumerate(pairwise(words)):
        if neighbours in (("pf", "pa"), ("tm", "opp")) and layout == TEAM:
            return {"score1": place, "score2": place + 1}
    twin = next((word for word in _POINTS.split() if words.count(word) == 2), None)
    twins = [place for place, word in enumerate(words) if word == twin]
    if len(pair := twins or [matches[name][0] for name in TEAM[2:] if name in matches]) == 2:
        return _paired(section, layout, pair)
    missing = names[names[0] in named]
    if "score" in matches and (named or layout == TEAM):  # PTS beside Opp PTS, or a team's own
        return named | {missing: section.position("score")}
    if named and list(named) != ["score1"]:
        raise InputError(f"it has no column for {missing}. Pass --column {missing}=HEADER.")
    for other in (WINNER[2:], HOME[2:]):
        if not named and set(other) <= matches.keys():
            if not {"winner", "result"} & matches.keys():
                raise _whose(section, layout, *map(section.position, other))
            return {name: section.position(name) for name in other}
    return named or dict(zip(["score"], section.holding(r"\d", loose), strict=False))


def _require_one_score(section: Section, layout: Layout, rivals: list[list[int]]) -> None:
    """Each rival is the one or two columns of a score. Half-time scores and table points differ."""
    for pair in pairwise(rivals):
        texts = (pl.concat_str(pl.nth(p), separator=" ").str.replace_all(r"\.0", "") for p in pair)
        one, two = (text.str.extract_all(r"\d+").list.head(2).list.sort() for text in texts)
        if len(section.cells.filter(one.list.len() + two.list.len() == 4, one != two)):
            both = " and ".join(section.label(places[0]) for places in pair)
            raise InputError(f"{both} give different scores. {_CHOICE.format(*layout)}")


def _paired(section: Section, layout: Layout, pair: list[int]) -> Positions:
    """Two scores that name no side follow the teams' order, unless the columns look reordered."""
    teams = [section.matches.get(name, [-1])[0] for name in layout[:2]]
    left, right = (section.header[place] for place in pair)
    is_between = min(teams) < min(pair) and max(pair) < max(teams)
    is_scoreboard = max(teams) - min(teams) == 3 and (left == right or not right.startswith(left))
    if -1 in teams or (is_between and not is_scoreboard) or left.startswith(f"{right}."):
        raise _whose(section, layout, *pair)
    return dict(zip(layout[2:], pair if teams[0] < teams[1] else pair[::-1], strict=True))


def _whose(section: Section, layout: Layout, one: int, other: int) -> InputError:
    return InputError(
        f"the header does not say whose scores {section.label(one)} and {section.label(other)} "
        f"are. Pass --column '{layout[2]}=#{one + 1}' --column '{layout[3]}=#{other + 1}', or the "
        "other way round."
    )


def _refuse_unread_scores(section: Section, layout: Layout, unread: list[int]) -> None:
    """A table with no score columns lists fixtures, unless other columns look like results."""
    uncounted = section.named(f"(?!({_COUNTER})$).*", unread)
    doubtful = section.holding(values.LETTER, unread) + section.holding(_SCORELINE, uncounted)
    doubtful += section.holding(r"^[^.%]+(\.0)?$", section.named(_OUTCOME, unread))
    if doubtful := doubtful or section.holding(_NUMBER, uncounted)[:-1]:
        raise InputError(
            f"it has no column for {layout[2]}, {layout[3]}, but {section.label(doubtful[0])} "
            f"could hold results. {_CHOICE.format(*layout)} Pass --column winner=HEADER for who "
            "won, or --column score= if these are fixtures."
        )


def _places(section: Section, layout: Layout) -> Positions:
    """A `venue` that says which side was at home, and an `arena` that names a building."""
    matches, named = section.matches, section.matches.get("venue", [])
    teams = [set(section.cells[:, matches[n][0]].unique()) for n in layout[:2] if n in matches]
    sides = section.holding(lambda t: values.venue(t) or any(t in names for names in teams), named)
    if "venue" in section.chosen:
        sides = named
    elif layout != HOME:  # one side among the values, or in the header, makes the others questions
        sides[:0] = section.holding("^(@|N|at)$", section.named(_UNNAMED))
        sides += section.having(r"(?i)^([han@]|neutral)$|\b(home|away)\W*$", named)
        sides += section.holding("^..?$", named)
        sides += section.having(".", section.named(".*home.*|han?|vh", named))
        sides += matches.get("home") or section.holding(values.venue, section.named(_FLOOR))
    arenas = [place for place in named if place not in sides]
    return {name: places[0] for name, places in (("venue", sides), ("arena", arenas)) if places}

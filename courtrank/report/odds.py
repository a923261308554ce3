"""The stored odds, as tables by conference or other group."""

from courtrank.report.figures import Chance
from courtrank.report.league_day import LeagueDay, Row
from courtrank.report.postseason import trees
from courtrank.transforms.simulation.rules import Rules, rules_on


def playoff_odds(league_day: LeagueDay) -> Row | None:
    found = league_day.rows("odds_snapshot", **league_day.key)
    if not found:
        return None
    stored = found[0]
    series = league_day.rows("series_odds", **league_day.key)
    rows = league_day.rows("odds", odds_id=stored["odds_id"], **league_day.key)
    teams = sorted(map(_with_chances, rows), key=_likely_place)
    return stored | {
        "teams": teams,
        "tables": _by_group(league_day, teams),
        "round_names": _headings(rows[0]["round_names"]),
        "has_play_in": any(row["p_play_in"] or not row["is_play_in_settled"] for row in rows),
        "play_in_name": next((r["round_name"] for r in series if not r["round"]), "Play-in"),
        "has_open_seeds": not all(seed.is_settled for team in teams for seed in team["seeds"]),
        "has_open_wins": any(row["expected_wins"] > row["wins"] for row in rows),
        "play_in": sorted(
            (r for r in series if not r["round"]), key=lambda r: r["conference"] or ""
        ),
        "set_pairs": [{row["high_team"], row["low_team"]} for row in series if row["is_set"]],
        "trees": trees(series),
        "has_guesses": not all(row["is_set"] for row in series),
    }


def why_none(league_day: LeagueDay) -> str:
    """For a reader, who cannot load anything. `courtrank odds` has the remedy."""
    rules = rules_on(league_day.league.formats, league_day.season, league_day.day) or Rules()
    state = league_day.rows("odds_state", **league_day.key)[0]
    has_rules = rules.rounds and rules.games
    if not has_rules and not state["has_begun"]:
        if state["has_bracket"] and league_day.progress.is_latest:
            return "There are no odds, because the bracket is not yet complete."
        return "No playoff rules or bracket are known for this date, so it has no odds."
    if state["can_have_odds"]:
        return "No odds have been worked out for this date."
    if state["has_bracket"]:
        return "There are no odds, because the bracket is incomplete or the results do not fit it."
    cause = _unfit_schedule(league_day, rules)
    return f"There are no odds, because {cause or 'the season does not fit its playoff rules'}."


def _unfit_schedule(league_day: LeagueDay, rules: Rules) -> str | None:
    key = {"league": league_day.league.key, "season": league_day.season}
    listed = league_day.lookup.reader.rows("health.regular_games", **key).rows
    lacking = sorted((rules.team_games.get(team, rules.games) - n, team, n) for team, n in listed)
    if not lacking:
        return "the regular season’s games are not known"
    is_short = lacking[-1][0] > rules.most_filled
    lacks, team, games = lacking[-1 if is_short else 0]
    name, length = league_day.names[team], games + lacks
    if is_short:
        return f"the schedule is incomplete: it lists only {games} of {length} games for {name}"
    if lacks < 0:
        return f"the schedule lists {games} games for {name}, in a season of {length}"
    return None


def _headings(rounds: list[str]) -> list[str]:
    """Short names for the chance of reaching each round, of which the last is the title."""
    first = rounds[0] if rounds[0].startswith("Round of") else "Playoffs"
    later = (name.replace("Conference", "Conf.") for name in rounds[1:-1])
    return [
        first,
        *(name.replace("emifinals", "emis").replace("uarterfinals", "uarters") for name in later),
        "Title",
    ]


def _with_chances(row: Row) -> Row:
    chances = {name: [Chance(p, bool(s)) for p, s in row[name]] for name in ("rounds", "seeds")}
    return row | chances | {"play_in": Chance(row["p_play_in"], row["is_play_in_settled"])}


def _likely_place(team: Row) -> float:
    return float(sum(place * seed.value for place, seed in enumerate(team["seeds"])))


def _by_group(league_day: LeagueDay, teams: list[Row]) -> list[tuple[str, list[Row]]]:
    """One table with no name where the league seeds as one."""
    if len(teams[0]["seeds"]) == len(teams):
        return [("", teams)]
    # Odds stored by release 0.1.0 name no group, and were seeded by conference.
    conferences = {team.team: team.conference or "" for team in league_day.teams}
    tables: dict[str, list[Row]] = {}
    for team in teams:
        tables.setdefault(team["seed_group"] or conferences.get(team["team"], ""), []).append(team)
    return sorted(tables.items())

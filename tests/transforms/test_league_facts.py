"""The packaged rules against facts from the leagues' history."""

from datetime import date
from itertools import combinations

import numpy as np
import pytest

from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.simulation.field import WIN, Field
from courtrank.transforms.simulation.rules import rules_on
from courtrank.transforms.simulation.tiebreaks import seed_teams
from testbed.shared import shared_csv
from tests.transforms.simulation.made_up import by_code, game, packaged, season_of

# The month and day on which each regular season began and ended: the NBA's from 1947, and the
# WNBA's from 1997. A ? is not known.
REGULAR_SEASONS = {
    "nba": """
    1101-0331 1112-0321 1101-0320 1029-0319 1031-0318 1101-0316 1031-0318 1030-0314 1030-0314
    1105-0314 1027-0313 1022-0312 1019-0311 1017-0310 1019-0312 1019-0314 1016-0317 1016-0318
    1016-0321 1015-0322 1015-0319 1013-0320 1015-0324 1014-0322 1013-0323 1012-0326 1010-0328
    1009-0327 1017-0406 1023-0411 1021-0410 1018-0409 1013-0408 1012-0330 1010-0329 1030-0418
    1029-0417 1028-0415 1026-0414 1025-0413 1031-0419 1106-0424 1104-0423 1103-0422 1102-0421
    1101-0419 1106-0425 1105-0424 1104-0423 1103-0421 1101-0420 1031-0419 0205-0505 1102-0419
    1031-0418 1030-0417 1029-0416 1028-0414 1102-0420 1101-0419 1031-0418 1030-0416 1028-0415
    1027-0414 1026-0413 1225-0426 1030-0417 1029-0416 1028-0415 1027-0413 1025-0412 1017-0411
    1016-0410 1022-0814 1222-0516 1019-0410 1018-0409 1024-0414 1022-0413 1021-0412 ?-0411
    """,
    "wnba": """
    0621-0824 0611-0819 0610-0821 0529-0809 0528-0814 0525-0813 0522-0825 0520-0919 0521-0827
    0520-0813 0519-0819 0517-0915 0606-0913 0515-0822 0603-0911 0518-0923 0524-0915 0516-0817
    0605-0913 0514-0918 0513-0903 0518-0819 0524-0908 0725-0913 0514-0919 0506-0814 0519-0910
    0514-0919 0516-0911 0508-0924
    """,
}
STEPS = {
    "H": "head_to_head",
    "W": "division_winner",
    "D": "division_record",
    "C": "conference_record",
    "O": "own_contenders",
    "X": "other_contenders",
    "G": "winning_teams",
    "M": "head_to_head_points",
    "P": "points",
}


@pytest.mark.parametrize("key", REGULAR_SEASONS)
def test_each_regular_season_has_its_real_dates(key):
    league = packaged(key)
    for year, span in enumerate(REGULAR_SEASONS[key].split(), league.first_season):
        days = league.calendar(year).opening_day, league.calendar(year).regular_end
        assert "-".join(f"{day:%m%d}" if day else "?" for day in days) == span, year
        assert {league.season_on(day) for day in days if day} == {year}


@pytest.mark.parametrize(
    ("key", "years", "two_way", "multi_way", "protected_seeds", "contenders"),
    [
        ("nba", range(2005, 2007), "HDCOXP", "HDCOP", 3, 8),
        ("nba", range(2007, 2009), "HDCOXP", "HDCOP", 4, 8),
        ("nba", range(2009, 2016), "WHDCOXP", "WHDCOP", 4, 8),
        ("nba", range(2016, 2021), "HWDCOXP", "WHDCOP", 0, 8),
        ("nba", range(2021, 2028), "HWDCOXP", "WHDCOP", 0, 10),
        ("wnba", range(2022, 2028), "HGMP", "HGMP", 0, 8),
    ],
)
def test_each_era_has_the_published_order_of_tiebreaks(
    key, years, two_way, multi_way, protected_seeds, contenders
):
    """Few real ties turn on the order of the later steps, so those below cannot guard it."""
    for year in years:
        rules = rules_on(packaged(key).formats, year, date(year, 3, 1))
        assert rules.two_way == tuple(map(STEPS.get, two_way))
        assert rules.multi_way == tuple(map(STEPS.get, multi_way))
        assert (rules.protected_seeds, rules.contenders) == (protected_seeds, contenders)


def test_every_old_nba_team_is_in_its_real_division():
    for (year,), teams in shared_csv("nba_alignments.csv").group_by("season"):
        ours = {(t.code, t.conference, t.division) for t in packaged("nba").teams_in(year).values()}
        assert ours == set(teams.select("team", "conference", "division").rows()), year


def seeded(key, year, share, ahead, meetings, records):
    """The tied teams in order. Their records against a group are made up with one team of it."""
    league, series = packaged(key), [meeting.split() for meeting in meetings.split(",")]
    tied = list(dict.fromkeys(code for one, _, other in series for code in (one, other)))
    season = season_of(league, [game(0, *tied[:2])], year)
    field = Field.of(season, rules_on(league.formats, year, date(year, 3, 1)), season.is_expected)
    table, number = field.table(season.days), field.codes.index
    is_tied = np.isin(field.codes, tied)
    table.share[:, 0] = np.select([is_tied, np.isin(field.codes, ahead.split())], [share, 0.8], 0.2)
    beat = table.beat[:, :, 0]

    def add(team, rivals, record, rival):
        won, lost = (WIN * int(count) for count in record.split("-"))
        beat[team, rival] += won - beat[team, rivals].sum()
        beat[rival, team] += lost - beat[rivals, team].sum()

    for one, record, other in series:
        add(number(one), [], record, number(other))
    for place, team in enumerate(map(number, tied)):
        is_used = is_tied.copy()
        groups = {
            "division": field.division == field.division[team],
            "conference": field.conference == field.conference[team],
            "winning": table.share[:, 0] >= 0.5,
        }
        for name, by_team in records.items():
            add(team, groups[name], by_team.split()[place], np.argmax(groups[name] & ~is_used))
            is_used |= groups[name]
    order = [field.codes[team] for team in seed_teams(field, table)[0][:, 0]]
    return [code for code in order if code in tied], tied


# Each tie's teams first appear in the order of their official seeds. `ahead` has better teams
# that matter: a division's winner, or a team with a winning record.
@pytest.mark.parametrize(
    ("key", "year", "share", "ahead", "meetings", "records"),
    [
        ("nba", 2006, 41 / 82, "DET", "IND 2-2 CHI",
         {"division": "6-10 4-12", "conference": "24-28 30-22"}),
        ("nba", 2009, 54 / 82, "", "DEN 2-1 SAS, DEN 2-2 POR, SAS 1-3 POR",
         {"division": "12-4 10-6 11-5", "conference": "35-17 36-16 32-20"}),
        ("nba", 2011, 46 / 82, "SAS", "NOH 2-2 MEM",
         {"division": "9-7 8-8", "conference": "27-25 30-22"}),
        ("nba", 2016, 48 / 82, "TOR",
         "MIA 3-1 ATL, MIA 0-3 BOS, MIA 2-2 CHO, ATL 3-1 BOS, ATL 3-1 CHO, BOS 2-1 CHO", {}),
        ("nba", 2017, 51 / 82, "GSW", "LAC 3-1 UTA", {}),
        ("nba", 2021, 41 / 72, "PHI", "NYK 3-0 ATL", {}),
        ("nba", 2023, 44 / 82, "SAC", "LAC 2-2 GSW",
         {"division": "9-7 7-9", "conference": "27-25 30-22"}),
        ("nba", 2024, 47 / 82, "BOS MIL", "ORL 2-1 IND, ORL 0-3 PHI, IND 2-1 PHI", {}),
        ("wnba", 2022, 26 / 36, "CON", "LVA 2-1 CHI", {"winning": "9-7 11-6"}),
        ("wnba", 2023, 19 / 40, "LVA", "ATL 2-1 MIN, ATL 3-1 WAS, MIN 2-1 WAS",
         {"winning": "2-13 4-11 4-11"}),
    ],
)  # fmt: skip
def test_a_real_tie_gives_the_official_seeds(key, year, share, ahead, meetings, records):
    ours, official = seeded(key, year, share, ahead, meetings, records)
    assert ours == official


def test_srs_gives_basketball_references_figures_for_1957():
    """They depend only on who met how often, and on each team's points for less points against."""
    facts = {
        "BOS": (386, 4.78),
        "FTW": (-166, -2.18),
        "MNL": (-58, -0.89),
        "NYK": (-10, 0.07),
        "PHW": (114, 1.54),
        "ROC": (-158, -2.08),
        "STL": (-6, -0.27),
        "SYR": (-102, -1.03),
    }
    east = {"BOS", "NYK", "PHW", "SYR"}
    games = [
        game(number, one, other, 0)
        for one, other in combinations(facts, 2)
        for number in range(12 if (one in east) == (other in east) else 9)
    ]
    for code in facts.keys() - {"BOS"}:
        meeting = next(row for row in games if (row["home"], row["away"]) == ("BOS", code))
        meeting["away_score"] += facts[code][0]
    league = packaged("nba")
    season, model = season_of(league, games, 1957), MODELS["srs"]
    fit = model.fit(Inputs(season), model.settings(league))
    published = {code: rating for code, (_, rating) in facts.items()}
    assert by_code(season, fit.rating[-1]) == pytest.approx(published, abs=0.02)


def test_elo_gives_fivethirtyeights_figures_for_the_first_game():
    """New York won 68-66 in Toronto, and went from 1300 to 1306.7233."""
    league = packaged("nba")
    season, model = season_of(league, [game(0, "TRH", "NYK", -2)], 1947), MODELS["elo"]
    before, after = model.fit(Inputs(season), model.settings(league)).rating
    assert by_code(season, after - before)["NYK"] == pytest.approx(6.7233, abs=1e-4)

"""The engine beside a slow, literal reading of the rules, on short seasons full of ties."""

from collections import Counter
from datetime import date
from fractions import Fraction
from itertools import groupby

import numpy as np
import pytest

from courtrank.transforms.simulation.field import Field
from courtrank.transforms.simulation.rules import rules_on
from courtrank.transforms.simulation.tiebreaks import STEPS, seed_teams
from tests.transforms.simulation.made_up import game, packaged, season_of


class Referee:
    def __init__(self, field, games, lots):
        self.rules, self.lots, self.winners = field.rules, lots, set()
        self.place = dict(zip(field.codes, field.alignments, strict=True))
        self.margins = {code: [] for code in field.codes}
        for row in games:
            margin = row["home_score"] - row["away_score"]
            self.margins[row["home"]].append((row["away"], margin))
            self.margins[row["away"]].append((row["home"], -margin))
        self.share = {team: self.record(team, self.place) for team in self.place}

    def record(self, team, rivals):
        won = [margin > 0 for rival, margin in self.margins[team] if rival in rivals]
        return Fraction(sum(won), len(won)) if won else Fraction(1, 2)

    def points(self, team, rivals):
        return sum(margin for rival, margin in self.margins[team] if rival in rivals)

    def conference(self, team):
        return [other for other in self.place if self.place[other][0] == self.place[team][0]]

    def is_contender(self, team):
        shares = sorted((self.share[other] for other in self.conference(team)), reverse=True)
        return self.share[team] >= shares[self.rules.contenders - 1]

    def value(self, step, team, tied):
        own, everyone = self.conference(team), self.place
        division = [other for other in own if self.place[other] == self.place[team]]
        others = set(everyone) - set(own)
        return {
            "head_to_head": lambda: self.record(team, tied),
            "division_winner": lambda: team in self.winners,
            "division_record": lambda: set(tied) <= set(division) and self.record(team, division),
            "conference_record": lambda: self.record(team, own),
            "own_contenders": lambda: self.record(team, set(filter(self.is_contender, own))),
            "other_contenders": lambda: self.record(team, set(filter(self.is_contender, others))),
            "winning_teams": lambda: self.record(team, [t for t in own if self.share[t] >= 0.5]),
            "head_to_head_points": lambda: self.points(team, tied),
            "points": lambda: self.points(team, everyone),
            "lot": lambda: self.lots[team],
        }[step]()

    def split(self, values):
        ordered = sorted(values, key=values.get, reverse=True)
        return [t for _, part in groupby(ordered, values.get) for t in self.untie(list(part))]

    def untie(self, tied):
        for step in (*(self.rules.two_way if len(tied) == 2 else self.rules.multi_way), "lot"):
            values = {team: self.value(step, team, tied) for team in tied if len(tied) > 1}
            if len(set(values.values())) > 1:
                return self.split(values)
        return tied

    def rank(self, teams):
        return self.split({team: self.share[team] for team in teams})

    def seeds(self):
        divisions = [
            list(teams) for place, teams in groupby(self.place, self.place.get) if place[1]
        ]
        self.winners = {self.rank(teams)[0] for teams in divisions}
        order, top = [], self.rules.protected_seeds
        for _, teams in groupby(self.place, lambda team: self.place[team][0]):
            teams = list(teams)
            ahead = [team for team in teams if top and team in self.winners]
            line = ahead + self.rank(set(teams) - set(ahead))
            order += self.rank(line[:top]) + line[top:]
        return order


@pytest.mark.parametrize(
    ("key", "year"), [("nba", y) for y in (2005, 2007, 2010, 2017, 2024)] + [("wnba", 2025)]
)
def test_it_agrees_with_a_literal_reading_and_uses_every_step(key, year):
    league, random = packaged(key), np.random.default_rng(year)
    rules, codes = rules_on(league.formats, year, date(year, 3, 1)), sorted(league.teams_in(year))
    used = Counter()
    for _ in range(4):
        nights = [
            random.permutation(codes)[: len(codes) // 2 * 2].reshape(-1, 2) for _ in range(16)
        ]
        games = [
            game(number, home, away, int(random.choice([-2, -1, 1, 2])))
            for number, night in enumerate(nights)
            for home, away in night.tolist()
        ]
        season = season_of(league, games, year)
        field = Field.of(season, rules, season.is_expected)
        table = field.table(season.days[1:])
        order, reasons, _ = seed_teams(field, table)
        used.update(STEPS[step] for step in reasons.ravel() if step >= 0)
        lots = dict(zip(field.codes, table.lots[:, 0].tolist(), strict=True))
        for number in range(len(nights)):
            referee = Referee(field, games[: (number + 1) * len(nights[0])], lots)
            assert [field.codes[team] for team in order[:, number]] == referee.seeds()
    assert set(used) == {*rules.two_way, "lot"}

"""Made-up seasons, played by teams whose true strengths are known."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from courtrank.demo.players import News, Rosters
from courtrank.transforms.league import League, Team

HOME_POINTS, NOISE_POINTS, SPREAD_POINTS, CARRY_OVER = 2.5, 12.0, 4.5, 0.7
ROUNDS = 82


@dataclass(frozen=True)
class Game:
    day: date
    home: Team
    away: Team
    home_score: int | None
    away_score: int | None
    is_playoff: bool = False
    note: str = ""

    @property
    def winner_and_loser(self) -> tuple[str, str]:
        codes = self.home.code, self.away.code
        return codes if (self.home_score or 0) > (self.away_score or 0) else codes[::-1]


@dataclass(frozen=True)
class MadeUpSeason:
    year: int
    teams: list[Team]
    strengths: dict[str, float]  # points better than average, before any news
    games: list[Game]
    rosters: Rosters

    def strength(self, team: str, day: date) -> float:
        return self.strengths[team] + self.rosters.gain(team, day)

    def before(self, today: date) -> "MadeUpSeason":
        """As it stood that morning: no later scores, and only a known series' next game."""
        coming = [game for game in self.games if game.day >= today]
        next_game = {
            team.code: game for game in reversed(coming) for team in (game.home, game.away)
        }
        has_begun = all(game.is_playoff for game in coming)
        listed = (
            game
            for game in self.games
            if not game.is_playoff
            or game.day < today
            or (has_begun and next_game[game.home.code] is game is next_game[game.away.code])
        )
        games = [
            g if g.day < today else replace(g, home_score=None, away_score=None) for g in listed
        ]
        return replace(self, games=games)


def make_seasons(
    league: League, years: Sequence[int], seed: int = 1, news: News | None = None
) -> dict[int, MadeUpSeason]:
    chance, seasons = random.Random(seed), {}
    teams = list(league.teams_in(years[0]).values())
    strengths = {team.code: chance.gauss(0, SPREAD_POINTS) for team in teams}
    rosters = Rosters(list(strengths), news)
    for year in years:
        change = SPREAD_POINTS * (1 - CARRY_OVER**2) ** 0.5
        drawn = {
            code: CARRY_OVER * old + chance.gauss(0, change) for code, old in strengths.items()
        }
        strengths = {
            code: value - sum(drawn.values()) / len(drawn) for code, value in drawn.items()
        }
        season = seasons[year] = MadeUpSeason(year, teams, strengths, [], rosters)
        season.games.extend(_regular_season(season, chance))
        season.games.extend(sorted(_playoffs(season, chance), key=lambda game: game.day))
    return seasons


def _play(season: MadeUpSeason, chance: random.Random, day: date, home: Team, away: Team) -> Game:
    edge = season.strength(home.code, day) - season.strength(away.code, day) + HOME_POINTS
    margin = round(chance.gauss(edge, NOISE_POINTS)) or chance.choice((-1, 1))
    away_score = round(chance.gauss(110, 8)) - margin // 2
    return Game(day, home, away, away_score + margin, away_score)


def _regular_season(season: MadeUpSeason, chance: random.Random) -> Iterator[Game]:
    """Round robins by the circle method, each round over two days."""
    fixed, *circle = chance.sample(season.teams, len(season.teams))
    half = len(season.teams) // 2
    for turn in range(ROUNDS):
        order = [fixed, *circle[turn % len(circle) :], *circle[: turn % len(circle)]]
        pairs = list(zip(order[:half], reversed(order[half:]), strict=True))
        for place, pair in enumerate(chance.sample(pairs, half)):
            day = date(season.year - 1, 10, 22) + timedelta(2 * turn + (place > half // 2))
            yield _play(season, chance, day, *(pair if turn % 2 else pair[::-1]))


def _playoffs(season: MadeUpSeason, chance: random.Random) -> list[Game]:
    wins = Counter(game.winner_and_loser[0] for game in season.games)
    ranked = sorted(season.teams, key=lambda team: -wins[team.code])
    conferences = dict.fromkeys(team.conference for team in season.teams)
    tables = [[team for team in ranked if team.conference == name] for name in conferences]
    alive = [table[seed - 1] for table in tables for seed in (1, 8, 4, 5, 2, 7, 3, 6)]
    games, start = [], season.games[-1].day + timedelta(3)
    while len(alive) > 1:
        pairs, alive = zip(alive[::2], alive[1::2], strict=True), []
        for pair in pairs:
            high, low = sorted(pair, key=ranked.index)
            score = Counter[str]()
            for number, venue in enumerate("HHAAHAH"):
                if 4 not in score.values():
                    sides = (high, low) if venue == "H" else (low, high)
                    game = _play(season, chance, start + timedelta(2 * number), *sides)
                    games.append(replace(game, is_playoff=True))
                    score[game.winner_and_loser[0]] += 1
            alive.append(high if score[high.code] == 4 else low)
        start += timedelta(15)
    return games

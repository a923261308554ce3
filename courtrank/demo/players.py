"""Made-up players, who add up to their teams' strengths, and an injury and a trade among them."""

from dataclasses import dataclass
from datetime import date
from itertools import product
from operator import attrgetter

_FIRST_NAMES = (
    "Acorn Basil Cedar Dill Elm Fennel Gorse Hazel Indigo Juniper Kelp Larch Moss Nettle Oak "
    "Pine Quince Reed Sorrel Teasel"
)
_LAST_NAMES = (
    "Anvil Bellows Chisel Dowel Easel Flint Gimlet Hinge Ingot Jigsaw Kiln Lathe Mallet Plumb Rivet"
)
_NAMES = [" ".join(pair) for pair in product(_FIRST_NAMES.split(), _LAST_NAMES.split())]
# The points a game that each of a team's players adds to its strength, from its star down.
VALUES = (5.0, 2.0, 1.0, 0.5, 0.0, -0.5, -1.5, -2.0, -2.0, -2.5)


@dataclass(frozen=True)
class Player:
    number: int
    name: str
    value: float


@dataclass(frozen=True)
class News:
    injured: str  # this team loses its star for the rest of the season
    injury_day: date
    seller: str  # and this one swaps its star for the buyer's fifth man
    buyer: str
    trade_day: date


class Rosters:
    def __init__(self, teams: list[str], news: News | None) -> None:
        self._news, size = news, len(VALUES)
        self._usual = {
            team: [
                Player(number + 1, _NAMES[number * 37 % len(_NAMES)], value)  # 37 mixes the names
                for number, value in enumerate(VALUES, place * size)
            ]
            for place, team in enumerate(teams)
        }

    def star(self, team: str) -> Player:
        return self._usual[team][0]

    def playing(self, team: str, day: date) -> list[Player]:
        """Best first."""
        players, news = list(self._usual[team]), self._news
        if news and day >= news.injury_day and team == news.injured:
            del players[0]
        if news and day >= news.trade_day and team == news.seller:
            players[0] = self._usual[news.buyer][4]
        if news and day >= news.trade_day and team == news.buyer:
            players[4] = self.star(news.seller)
        return sorted(players, key=attrgetter("value"), reverse=True)

    def gain(self, team: str, day: date) -> float:
        """What the news has done to a team's strength."""
        return sum(p.value for p in self.playing(team, day)) - sum(VALUES) if self._news else 0.0

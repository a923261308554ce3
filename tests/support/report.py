"""Small leagues for the report's tests, and a written page to look into."""

import gzip
import json
from base64 import b64decode
from datetime import date, timedelta
from itertools import permutations
from pathlib import Path

import numpy as np
from bs4 import BeautifulSoup

HEADER = "date,stage,home,away,home_score,away_score\n"
TEAMS = ["Ants", "Bees", "Cats", "Dogs"]
RULES = """
[[formats]]
first_season = 2000
games = 6
two_way = ["head_to_head", "points"]
multi_way = ["head_to_head", "points"]
rounds = [{ name = "Semifinals", pattern = "HAH" }, { name = "Final", pattern = "HAH" }]
"""
PLAYOFFS = """\
2024-02-01,playoff,Ants,Dogs,90,70
2024-02-01,playoff,Bees,Cats,70,80
2024-02-03,playoff,Dogs,Ants,60,75
2024-02-03,playoff,Cats,Bees,81,80
2024-02-08,playoff,Ants,Cats,77,79
2024-02-10,playoff,Cats,Ants,88,80
"""
ODD_NAMES = ["</script><img src=x onerror=alert(1)>", "__proto__", "O'Neil {{7*7}} \\", "<!--שלום"]


def round_robin(teams=TEAMS, played_through=date.max, first=date(2024, 1, 1)):
    """A game a day, which the team that is earlier in the list wins."""
    lines = []
    for number, (home, away) in enumerate(permutations(range(len(teams)), 2)):
        day = first + timedelta(number)
        scores = f"{80 + 5 * (away - home) + number % 3},80" if day <= played_through else ","
        lines.append(f"{day},regular,{teams[home]},{teams[away]},{scores}\n")
    return "".join(lines)


def load(command, games, *flags, rules=""):
    (command.home / "leagues").mkdir(parents=True, exist_ok=True)
    (command.home / "config.toml").write_text('league = "town"\n')
    (command.home / "leagues" / "town.toml").write_text(rules)
    command("import", command.file("games.csv", HEADER + games), *flags)
    return command


class Page:
    def __init__(self, command, *words):
        self.path = Path(command("report", *words).err.strip().removeprefix("Wrote "))
        self.html = self.path.read_text(encoding="utf-8")
        self.soup = BeautifulSoup(self.html, "lxml")
        self.data = json.loads(gzip.decompress(b64decode(self.soup.find(id="data").string)))
        self.codes = [team["code"] for team in self.data["teams"]][: self.data["members"]]

    def grid(self, model, name):
        """By team and date, as the script unpacks it."""
        packed = self.data["models"][model]
        return np.cumsum(packed["grids"][name], axis=1) / 10 ** packed["digits"][name]

    def texts(self, selector):
        return [" ".join(element.get_text(" ").split()) for element in self.soup.select(selector)]

    def text(self, selector):
        return " ".join(self.texts(selector))

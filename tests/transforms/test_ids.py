"""Ids, aliases and postponements, by which other data joins ours."""

from datetime import date

import polars as pl

from courtrank.config.league_files import load_league
from courtrank.transforms.games.aliases import game_ids, team_aliases
from courtrank.transforms.games.editions import with_edition
from courtrank.transforms.games.format_1 import with_ids
from courtrank.transforms.games.postponements import postponements
from courtrank.transforms.games.settle import identify, settle
from courtrank.transforms.parsers.files.games import read_games
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.schemas import LISTING, STORED_LISTING, conform
from testbed.shared import shared

NBA = load_league("nba")
HEADER = "date,home,away,home_score,away_score,game_id\n"
TIMED = "2023-10-24T23:30Z,Nuggets,LA Lakers,119,107,22300061"


def read(text):
    return read_games((HEADER + text).encode(), "f.csv", ReadOptions()).rows


def identified(*files):
    editions = (
        with_edition(
            STORED_LISTING.to_frame(), rows.with_columns(file_key=pl.lit(str(n))), n, 0, []
        )
        for n, rows in enumerate(files, 1)
    )
    return identify(pl.concat(editions), NBA)


def test_a_game_gathers_ids_names_and_its_tip_off_from_every_listing():
    listings = identified(read(TIMED), read("2023-10-24,DEN,LAL,119,108,202310240DEN"))
    games = settle(listings, NBA)
    assert games.select("away_score", pl.col("starts_at").dt.strftime("%R")).rows() == [
        (108, "23:30")
    ]
    assert set(game_ids(listings, games, NBA).rows()) == {
        (2024, "nba/2023-10-24/DEN/LAL", "nba", "0022300061"),
        (2024, "nba/2023-10-24/DEN/LAL", "basketball-reference", "202310240DEN"),
    }
    aliases = dict(team_aliases(listings, games, NBA).select("alias", "team").rows())
    assert [aliases[a] for a in ("LA Lakers", "1610612743", "DEN")] == ["LAL", "DEN", "DEN"]
    assert set(aliases.values()) == {"LAL", "DEN"}


def test_rows_of_format_1_get_their_files_ids_and_keep_all_else():
    stored = read("2023-10-25,BOS,NYK,108,104,\n2023-10-24,DEN,LAL,120,107,")
    stored = conform(stored.drop("row"), LISTING)
    rows = with_ids(stored, read(TIMED), NBA)
    assert (list(rows["provider_id"]), rows["starts_at"].count()) == ([None, "0022300061"], 1)
    new = ["provider", "provider_id", "starts_at"]
    assert rows.drop(new).equals(stored.drop(new))


def test_a_postponed_game_is_followed_through_gaps_and_further_moves():
    def schedule(*days):
        rows = ["2024-01-01,BOS,NYK,100,90,", "2024-03-01,MEM,DEN,,,", "2024-03-20,DEN,MEM,,,"]
        rows += [f"2024-03-{day},MEM,DEN,,," for day in days]
        return settle(identified(read("\n".join(rows))), NBA)

    before, links = schedule(10), []
    known = before.clear().select(
        "season", "stage", "home", "away", "game_id", old_game_id="game_id", old_date="game_date"
    )
    for days in ([], [15], [], [15], [25]):
        known, before = postponements(known, before, after := schedule(*days)), after
        links.append(dict(known.join(after, "game_id").select("old_date", "game_date").rows()))
    first, second, third = (date(2024, 3, day) for day in (10, 15, 25))
    assert links == [{}, {first: second}, {}, {first: second}, {first: third, second: third}]


def test_a_saved_page_gives_its_ids_and_tip_offs():
    page = shared("pages/site/leagues/NBA_2024_games.html").read_bytes()
    rows = read_games(page, "saved.html", ReadOptions()).rows
    assert rows["provider_id"].n_unique() == len(rows)
    assert rows.select("provider_id", pl.col("starts_at").dt.strftime("%F %R")).row(0) == (
        *("202310240DEN", "2023-10-24 23:30"),
    )

"""Stored odds follow changes to the rules and the bracket, in every season."""

from datetime import date

from testbed.command import Command
from tests.support.report import HEADER, RULES, load, round_robin

ONLY_A_FINAL = RULES.replace('{ name = "Semifinals", pattern = "HAH" }, ', "")
ODDS = "odds", "seed_odds", "round_odds", "series_odds"


def test_new_rules_reach_the_odds_of_a_season_that_is_not_imported_again(courtrank, tmp_path):
    earlier = round_robin(first=date(2023, 1, 1))
    later = courtrank.file("later.csv", HEADER + round_robin())
    load(courtrank, earlier, rules=RULES)("import", later)
    rules = courtrank.home / "leagues" / "town.toml"
    rules.write_text(ONLY_A_FINAL)
    courtrank("import", later, "--no-odds")
    assert courtrank.rows("SELECT DISTINCT is_outdated FROM odds") == [(True,)]
    courtrank("import", later)
    fresh = load(Command(tmp_path / "fresh"), earlier + round_robin(), rules=ONLY_A_FINAL)
    assert courtrank.newest(*ODDS) == fresh.newest(*ODDS)

    rules.write_text(ONLY_A_FINAL.replace("games = 6", "games = 60"))
    courtrank("import", later)
    assert not courtrank.rows("FROM odds")
    rules.write_text(ONLY_A_FINAL)
    courtrank("import", later, "--no-odds")
    assert courtrank.newest(*ODDS) == fresh.newest(*ODDS)


def test_a_result_that_contradicts_the_bracket_hides_its_odds_until_it_is_undone(courtrank):
    load(courtrank, round_robin() + "2024-02-01,playoff,Cats,Ants,90,80\n")
    courtrank("import", "--bracket", courtrank.file("cup.csv", "seed,team\n1,Dogs\n2,Cats\n3,Ants"))
    before = courtrank.newest(*ODDS)
    final = courtrank.file("final.csv", HEADER + "2024-02-03,playoff,Dogs,Ants,70,60\n")
    assert "between Ants and Dogs" in courtrank("import", final).err
    assert not courtrank.rows("FROM odds")
    courtrank("forget", "--file", "final.csv", "--yes")
    assert courtrank.newest(*ODDS) == before and courtrank.rows("FROM odds")

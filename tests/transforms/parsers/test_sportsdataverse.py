from datetime import date, timedelta

import polars as pl
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.errors import InputError
from courtrank.transforms.games.seasons import with_local_dates
from courtrank.transforms.league import League, Team
from courtrank.transforms.parsers import bbref_schedule
from courtrank.transforms.parsers.sportsdataverse import parse_schedule
from courtrank.transforms.schemas import LISTING
from testbed.games import as_games
from testbed.shared import shared
from tests.support.espn import as_parquet, espn_frame, espn_parquet

PRO = League("pro", teams=(Team("BOS", "Boston"), Team("GSW", "Golden State", aliases=("GS",))))
COLLEGE = League("college", teams=(Team("UT", "Utah Tech"),), has_unlisted_teams=True)
FACTS = ["game_date", "stage", "home_score", "away_score", "is_neutral"]


def games(*rows):
    """Each row is a day's number, two teams and two scores."""
    rows = [(date(2024, 1, 1) + timedelta(days=day), *rest) for day, *rest in rows]
    columns = ["game_date", "home", "away", "home_score", "away_score"]
    return as_games(pl.DataFrame(rows, columns, orient="row"))


def parse(frame, league=PRO):
    return parse_schedule(as_parquet(frame), league, 2024)


SEASON = games(
    *((day, "GSW", "BOS", 100 + day, 90) for day in range(4)), (4, "BOS", "GSW", None, None)
).with_columns(
    stage=pl.Series(["regular", "cup_final", "play_in", "playoff", "playoff"]),
    is_neutral=pl.Series([False, True, False, False, False]),
)
CLEAN = espn_frame(SEASON, junk=False)


def test_a_season_comes_through_without_its_junk():
    listing = parse_schedule(espn_parquet(SEASON, {"GSW": "Golden State"}), PRO, 2024)
    assert listing.schema == LISTING
    assert listing.select(FACTS).equals(SEASON.select(FACTS))
    assert listing.select("season", "home", "home_name").row(0) == (2024, "GS", "Golden State")


@pytest.mark.parametrize(
    "frame",
    [
        CLEAN.cast(pl.String),
        CLEAN.with_columns(pl.selectors.integer().cast(pl.Float64)),
        CLEAN.drop("game_date"),
        CLEAN.drop("game_date").with_columns(
            pl.col("date").str.to_datetime("%Y-%m-%dT%H:%MZ", time_zone="UTC")
        ),
        CLEAN.drop("date", "season", "notes_headline", "venue_full_name", "home_location"),
        CLEAN.with_columns(notes_headline=None, highlights=pl.lit([1])).reverse(),
    ],
)
def test_columns_and_types_may_differ_between_seasons(frame):
    assert parse(frame).select(FACTS).equals(SEASON.select(FACTS))


@pytest.mark.parametrize(
    ("league", "note", "stage"),
    [
        (PRO, "WNBA Commissioner's Cup Championship", "cup_final"),
        (PRO, "WNBA Commissioner's Cup", "regular"),
        (PRO, "NBA Cup - Semifinals", "regular"),
        (COLLEGE, "Harbor Cup Championship", "regular"),
    ],
)
def test_a_cup_final_is_also_known_by_its_note(league, note, stage):
    assert (
        parse(CLEAN[0].with_columns(notes_headline=pl.lit(note)), league)["stage"].item() == stage
    )


def test_a_game_in_progress_has_no_score():
    live = CLEAN[0].with_columns(status_type_name=pl.lit("STATUS_IN_PROGRESS"))
    assert parse(live).select("home_score", "away_score").rows() == [(None, None)]


@pytest.mark.parametrize(
    ("facts", "scores"),
    [
        ({"home_score": 0, "away_score": 2}, (0, 2)),
        ({"home_score": 0, "away_score": 0, "home_winner": True, "away_winner": False}, (1, 0)),
        ({"away_score": 110, "away_winner": True, "notes_headline": "GSW wins by forfeit"}, (1, 0)),
    ],
)
def test_a_forfeit_is_a_win_with_no_margin(facts, scores):
    facts = {name: pl.lit(value) for name, value in facts.items()}
    forfeit = CLEAN[0].with_columns(status_type_name=pl.lit("STATUS_FORFEIT"), **facts)
    assert parse(forfeit).select("home_score", "away_score", "has_margin").row(0) == (
        *scores,
        False,
    )


def test_a_start_decides_the_date_only_where_the_file_has_none():
    berlin = League("x", time_zone="Europe/Berlin")
    for table, day in ((CLEAN, "2024-01-01"), (CLEAN.drop("game_date"), "2024-01-02")):
        start = with_local_dates(parse(table), berlin).select("game_date", "starts_at").row(0)
        assert list(map(str, start)) == [day, "2024-01-02 02:30:00+00:00"]
    assert parse(CLEAN.with_columns(time_valid=False))["starts_at"].count() == 0


@pytest.mark.parametrize("league", [PRO, COLLEGE])
def test_a_season_whose_results_are_missing_is_not_trimmed_to_look_whole(league):
    frame = espn_frame(games(*((day, "BOS", "GSW", 90, 80) for day in range(40))), junk=False)
    statuses = pl.Series(["STATUS_IN_PROGRESS"] * 37 + ["STATUS_FINAL"] * 3)
    listing = parse(frame.with_columns(status_type_name=statuses), league)
    assert (len(listing), listing["home_score"].count()) == (40, 3)


def real(folder, name, key, season):
    content = shared(f"sportsdataverse/espn_{folder}_schedules/{name}_schedule_{season}.parquet")
    return parse_schedule(content.read_bytes(), load_league(key), season)


@pytest.mark.parametrize(
    ("file", "results", "fixtures", "forfeits"),
    [
        (("wnba", "wnba", "wnba", 2026), 272, 59, 0),
        (("womens_college_basketball", "wbb", "ncaaw", 2024), 5908, 0, 10),
        (("womens_college_basketball", "wbb", "ncaaw", 2025), 5634, 0, 3),
    ],
)
def test_real_files(file, results, fixtures, forfeits):
    listing = real(*file)
    scores = listing["home_score"]
    assert (scores.count(), scores.null_count()) == (results, fixtures)
    assert (~listing["has_margin"]).sum() == forfeits


def test_a_real_season_equals_the_other_sources_pages():
    pages = shared("pages/site/leagues").glob("NBA_2024_games*.html")
    parsed = [bbref_schedule.parse_schedule(page.read_bytes()) for page in pages]
    theirs, ours = bbref_schedule.season_listing(parsed, 2024), real("nba", "nba", "nba", 2024)
    names = pl.col("home_name", "away_name").replace("LA Clippers", "Los Angeles Clippers")
    facts = ("game_date", names, "home_score", "away_score")
    assert sorted(ours.select(*facts).rows()) == sorted(theirs.select(*facts).rows())
    ends = ours.group_by("stage").agg(pl.len(), pl.col("game_date").max().cast(pl.String))
    assert sorted(ends.rows()) == [
        ("cup_final", 1, "2023-12-09"),
        ("play_in", 6, "2024-04-19"),
        ("playoff", 82, "2024-06-17"),
        ("regular", 1230, "2024-04-14"),
    ]


def test_repeats_go_but_a_doubleheader_stays():
    scores = [(90, 80), (90, 80), (None, None), (70, 75)]
    frame = espn_frame(games(*((0, "BOS", "GSW", *pair) for pair in scores)))
    assert parse(frame)["home_score"].to_list() == [90, 70]


def test_guests_go_but_a_franchise_newer_than_the_config_stays():
    rows = [(day, "BOS", "NEW", 90, 80) for day in range(12)] + [(20, "BOS", "GUEST", 90, 80)]
    assert parse(espn_frame(games(*rows)))["away"].to_list() == ["NEW"] * 12


def test_schools_have_one_name_each():
    frame = espn_frame(games((0, "A", "B", 90, 80), (1, "A", "C", 90, 80)), junk=False)
    frame = frame.with_columns(
        home_location=pl.Series(["Elk St", "Elk State"]), away_location=pl.lit("Trinity")
    )
    assert parse(frame, COLLEGE).select("home", "away", "away_id").rows() == [
        ("Elk State", "Trinity", "2"),
        ("Elk State", "Trinity", "3"),
    ]
    assert parse(frame.drop("home_location"), COLLEGE)["home"][0] == "A Owls"


def test_only_a_league_without_a_team_list_drops_old_fixtures():
    scores = {0: (None, None), 28: (None, None), 30: (90, 80), 31: (None, None)}
    frame = espn_frame(games(*((day, "BOS", "GSW", *pair) for day, pair in scores.items())))
    assert len(parse(frame)) == 4
    assert parse(frame, COLLEGE)["game_date"].dt.ordinal_day().to_list() == [29, 31, 32]
    assert len(parse(frame.filter(~pl.col("status_type_completed")), COLLEGE)) == 3


@pytest.mark.parametrize("league", [PRO, COLLEGE])
def test_a_preseason_alone_is_an_empty_season(league):
    assert parse(CLEAN.with_columns(season_type=1), league).equals(LISTING.to_frame())


def test_a_few_unusable_results_are_dropped_and_many_are_an_error():
    def with_ties(count):
        rows = [(day, "BOS", "GSW", 90, 90 if day < count else 80) for day in range(40)]
        return espn_frame(games(*rows), junk=False)

    assert len(parse(with_ties(3))) == 37
    with pytest.raises(InputError, match="20 of its 40 games"):
        parse(with_ties(20))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not Parquet"),
        (b"<html>Not Found</html>", "not Parquet"),
        (as_parquet(CLEAN)[:-100], "cut off"),
        (as_parquet(CLEAN.clear()), "no rows"),
        (as_parquet(CLEAN.drop("home_score")), "lacks the columns home_score"),
        (as_parquet(pl.DataFrame({"other": [1]})), "lacks the columns game_id"),
        (as_parquet(CLEAN.with_columns(season=2023)), "season 2023 instead"),
        (as_parquet(CLEAN.with_columns(season_type=pl.lit("reg"))), "season_type column"),
    ],
    ids=range(8),
)
def test_a_bad_body_is_refused(content, cause):
    with pytest.raises(InputError, match=f"2024 schedule.*{cause}"):
        parse_schedule(content, PRO, 2024)

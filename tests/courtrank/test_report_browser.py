"""The page as a reader uses it, with a mouse, a finger or the keyboard."""

import re
import shutil
from datetime import date, datetime, timedelta
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from courtrank.report.figures import Chance, signed
from testbed.command import Command
from tests.support.browser import (
    Browser,
    column,
    drawn,
    fits_the_width,
    is_on_screen,
    text,
    violations,
)
from tests.support.report import ODD_NAMES, PLAYOFFS, RULES, load, round_robin

pytestmark = pytest.mark.slow

LONG = "Association Sportive et Culturelle de Saint-Rémy-de-Provence Seniors"
SCHOOLS = ["St. John's (NY)", "Houston", "Ohio State", "Ohio", "Miami (Ohio)", "San José State"]
SCHOOLS += [f"College {number}" for number in range(64)]
DECEMBER_1 = 41  # on the made-up league's slider


@pytest.fixture(scope="module")
def browser(demo_home):
    """After the made-up league's flow, which cannot run inside Playwright's event loop."""
    with sync_playwright() as playwright:
        yield Browser(playwright)


@pytest.fixture(autouse=True)
def no_faults(browser):
    yield
    faults, browser.faults[:] = list(map(str, browser.faults)), []
    assert faults == []


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("pages"), count()

    def write(command, *words):
        command("report", "--out", path := folder / f"{next(numbers)}.html", *words)
        return path

    return write


@pytest.fixture(scope="module")
def live(demo_home, tmp_path_factory):
    return Command(shutil.copytree(demo_home, tmp_path_factory.mktemp("live") / "home"))


@pytest.fixture(scope="module")
def live_page(live, write):
    return write(live)


@pytest.fixture
def desktop(browser, live_page):
    return browser.visit(live_page)


@pytest.fixture
def phone(browser, live_page):
    return browser.visit(live_page, phone=True)


@pytest.fixture(scope="module")
def teams(live):
    return live.json("ratings")


@pytest.fixture(scope="module")
def college(tmp_path_factory):
    games = [
        f"2024-01-{day:02},regular,{name},{SCHOOLS[(team + day) % 70]},"
        + (f"{45 + team * 37 % 70 + day},{40 + day * 9}\n" if day < 6 else ",\n")
        for day in range(1, 7)
        for team, name in enumerate(SCHOOLS)
    ]
    college = Command(tmp_path_factory.mktemp("college") / "home")
    rules = 'resumes = {}\nconference_spellings = [["Big 3 Conference", "33", "B3C", "Trio"]]'
    load(college, "".join(games), "--allow-draws", "--force", rules=rules)
    listed = "".join(f"2024,{name},Big {team % 7}\n" for team, name in enumerate(SCHOOLS))
    college("import", "--teams", college.file("teams.csv", "season,team,conference\n" + listed))
    return college


@pytest.fixture(scope="module")
def college_page(college, write):
    return write(college)


def row(tab, place):
    return tab.locator("#table tbody tr").nth(place)


def view(tab):
    return tab.input_value("#model"), text(tab, "#date"), text(tab, "#team-name")


def test_the_model_and_the_slider_show_the_stored_table_and_its_changes(desktop, live):
    for model, place, day in [
        ("mle", 116, "2024-02-14"),
        ("dynamic", DECEMBER_1, "2023-12-01"),
        ("elo", 3, "2023-10-24"),
    ]:
        desktop.select_option("#model", model)
        desktop.fill("#day", str(place))
        asked = ["--model", model, "--date", day]
        now, moved = live.json("ratings", *asked), live.json("changes", *asked)
        moved = [next(move for move in moved if move["team"] == team["team"]) for team in now]
        assert column(desktop, "name") == [team["name"] for team in now]
        assert column(desktop, "record") == [f"{team['wins']}–{team['losses']}" for team in now]
        assert column(desktop, "value") == [signed(team["points"]) for team in now]
        assert column(desktop, "change") == [signed(move["points_change"]) for move in moved]
        gains = [move["rank_change"] for move in moved]
        assert column(desktop, "places") == [f"{'▼▲'[n > 0]}{abs(n)}" if n else "" for n in gains]


def test_the_address_keeps_the_view_through_a_reload_a_link_and_back(desktop, browser, live_page):
    start = view(desktop)
    desktop.select_option("#model", "elo")
    desktop.fill("#day", str(DECEMBER_1))
    before, name = view(desktop), column(desktop, "name")[7]
    row(desktop, 7).click()
    desktop.click("nav >> text=Talent")
    choices = desktop.url.partition("#")[2]
    desktop.reload()
    assert view(desktop) == ("elo", "1 Dec 2023", name)
    sent = browser.visit(live_page, phone=True, choices=choices)
    assert view(sent) == view(desktop)
    for steps, expected in [(2, before), (2, start)]:
        for _ in range(steps):
            desktop.go_back()
        assert view(desktop) == expected
    assert view(browser.visit(live_page, choices="model=__proto__&date=x&team=?&page=9")) == start


def test_the_address_names_a_section_only_while_the_reader_is_there(desktop, browser, live_page):
    desktop.click("nav >> text=Talent")
    desktop.select_option("#model", "elo")
    desktop.wait_for_timeout(400)  # longer than the page takes to come to rest
    assert desktop.url.endswith("#model=elo&section=talent")
    sent = browser.visit(live_page, phone=True)
    sent.goto(desktop.url)
    expect(sent.locator("#talent h2")).to_be_in_viewport()
    desktop.mouse.wheel(0, -100_000)
    expect(desktop).to_have_url(re.compile("#model=elo$"))
    row(desktop, 3).click()
    assert "section" not in desktop.url
    for _ in range(2):  # the team and the model, since scrolling is no step
        desktop.go_back()
    assert desktop.url.endswith("#section=talent")
    row(browser.visit(live_page, choices="section=nowhere"), 3).click()
    assert "section" not in desktop.url


@pytest.mark.parametrize("control", ["#day", "#model", "#team-choice", "#versus-choice"])
def test_a_run_of_arrow_keys_is_one_step_for_back(desktop, control):
    seen = []
    for _ in range(2):
        seen.append((desktop.url, desktop.input_value(control)))
        for _ in range(2):
            desktop.press(control, "ArrowDown")
        assert desktop.url != seen[-1][0]
        desktop.keyboard.press("Tab")
    for expected in reversed(seen):
        desktop.go_back()
        assert (desktop.url, desktop.input_value(control)) == expected


def test_two_teams_are_drawn_and_named_with_their_ratings_and_odds(desktop, live, teams):
    odds = {team["team"]: team for team in live.json("odds")}
    for place in (0, 12):
        row(desktop, place).click()
    for team in (teams[0], teams[12]):
        rating = f"{team['name']} {signed(team['points'])}, ranked {team['rank']}"
        assert rating in text(desktop, "#paths-values")
        stored = odds[team["team"]]
        playoffs = Chance(stored["p_playoffs"], stored["is_playoffs_settled"])
        chances = f"{team['name']} Playoffs: {playoffs} · Title: {Chance(stored['p_title'])}"
        assert chances in text(desktop, "#chances-values")
    assert desktop.locator("#paths-chart path[stroke-width='2.5']").count() == 2


def test_pointing_at_a_day_gives_that_day_and_names_a_grey_line(desktop, live):
    desktop.fill("#day", "83")
    assert text(desktop, "#date") == "12 Jan 2024"
    desktop.locator("#paths-chart").scroll_into_view_if_needed()
    cursor = desktop.locator("#paths-chart line[stroke-dasharray]").bounding_box()
    desktop.fill("#day", "116")
    worst = live.json("ratings", "--date", "2024-01-12")[-1]
    for offset in (-1, 1):
        x = cursor["x"] + cursor["width"] / 2 + offset
        desktop.mouse.move(x, cursor["y"] + cursor["height"] - 2)
        assert text(desktop, "#paths-values").startswith("12 Jan 2024")
    assert f"{worst['name']} {signed(worst['points'])}" in text(desktop, "#paths-values")


def test_every_section_follows_the_slider_or_names_its_own_date(desktop, live):
    desktop.fill("#day", str(DECEMBER_1))
    dates = {
        section: text(desktop, f"#{section} h2 .dated")
        for section in desktop.eval_on_selector_all(
            "main > [tabindex]", "all => all.map(s => s.id)"
        )
    }
    assert {name for name in dates if dates[name] == "1 Dec 2023"} == {"ratings", "wins"}
    assert set(dates.values()) == {"1 Dec 2023", "14 Feb 2024"}
    wins = [cell.strip("*") for cell in desktop.locator("#matrix .heat").all_text_contents()]
    stored = live.value("SELECT sum(wins) FROM win_matrix('2023-12-01', league := 'demo')")
    assert sum(map(int, wins)) == stored
    played = sum(map(int, column(desktop, "record")[0].split("–")))
    row(desktop, 0).click()
    assert desktop.locator("#results tbody tr").count() == played


def test_a_team_can_be_chosen_during_the_replay(desktop):
    box = row(desktop, 20).bounding_box()
    desktop.mouse.wheel(0, box["y"] - 500)
    desktop.click("#play")
    expect(desktop.locator("#date")).not_to_have_text("14 Feb 2024")
    desktop.mouse.move(box["x"] + 80, 510)
    desktop.mouse.down()
    pressed = desktop.evaluate(
        "document.elementFromPoint(140, 510).closest('tr').cells[1].innerText"
    )
    desktop.wait_for_timeout(400)  # several of the replay's steps
    desktop.mouse.up()
    assert desktop.inner_text("#team-name") == pressed.strip()
    desktop.fill("#day", "114")
    desktop.click("#play")
    expect(desktop.locator("#play")).to_have_attribute("aria-pressed", "false")
    assert text(desktop, "#date") == "14 Feb 2024"


def test_the_keyboard_reaches_a_team_and_every_chart_s_values(desktop, teams):
    desktop.focus("#day")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        desktop.keyboard.press(key)
    assert text(desktop, "#team-name") == teams[2]["name"]
    expect(row(desktop, 2).locator("button")).to_be_focused()
    expected = {
        "paths": f"13 Feb 2024 {teams[2]['name']}",
        "chances": f"13 Feb 2024 {teams[2]['name']} Playoffs",
        "matrix": f"{teams[1]['name']} .*(against|not met) {teams[0]['name']}",
        "talent": r".* ± .* before the season, .* ± .* now",
        "calibration": r"\d+ games? forecast at",
    }
    assert desktop.locator("[id$=-chart][tabindex='0']").count() == len(expected)
    for chart, values in expected.items():
        for key in ("ArrowLeft", "ArrowDown"):
            desktop.press(f"#{chart}-chart", key)
        assert re.match(values, text(desktop, f"#{chart}-values"))
        assert is_on_screen(desktop, f"#{chart}-values")


def test_a_phone_keeps_the_date_and_model_in_view_and_picks_two_teams(phone, teams):
    row(phone, 25).tap()
    assert all(
        is_on_screen(phone, part) for part in ("#date", "#model", "#team-name", "#paths-chart")
    )
    phone.select_option("#versus-choice", label=teams[1]["name"])
    assert all(team["name"] in text(phone, "#paths-values") for team in (teams[25], teams[1]))
    assert "against" in text(phone, "#head-to-head")
    assert fits_the_width(phone)


def test_a_tap_shows_a_value_on_screen_until_the_next_tap_elsewhere(phone, teams):
    targets = {
        "matrix": (
            "#matrix tbody tr:nth-child(3) td:last-child",
            f"{teams[2]['name']} .*{teams[29]['name']}",
        ),
        "paths": ("#paths-chart", r"\d+ Dec 2023 .*ranked"),
        "chances": ("#chances-chart", r"\d+ Dec 2023 .*Title"),
        "talent": ("#talent-chart .mark-rect path", ".* before the season"),
        "calibration": ("#calibration-chart", r"\d+ games"),
    }
    for chart, (target, values) in targets.items():
        idle = text(phone, f"#{chart}-values")
        phone.locator(target).first.tap()
        assert re.match(values, text(phone, f"#{chart}-values"))
        assert is_on_screen(phone, f"#{chart}-values")
        phone.tap("#date")
        assert text(phone, f"#{chart}-values") == idle
    size = phone.eval_on_selector("#matrix .heat", "cell => getComputedStyle(cell).fontSize")
    assert float(size.removesuffix("px")) >= 12


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_an_accessibility_check_finds_nothing(request, device):
    tab = request.getfixturevalue(device)
    row(tab, 3).click()
    row(tab, 4).click()
    assert violations(drawn(tab)) == []


@pytest.mark.parametrize("day", ["2023-10-21", "2023-10-22"])
def test_a_season_s_first_days_draw_in_every_model(browser, write, live, day):
    tab = browser.visit(write(live, "--date", day), phone=True)
    for model in tab.locator("#model option").all_text_contents():
        tab.select_option("#model", model)
        if tab.is_visible("#day"):
            tab.press("#day", "Home")
        assert not re.search(r"NaN|undefined|null|false", text(tab, "main"))
    assert all(chart.locator("svg").count() for chart in tab.locator(".chart").all())
    assert fits_the_width(tab)


def test_a_finished_season_has_news_its_cup_final_and_a_site(browser, courtrank, tmp_path):
    load(
        courtrank, round_robin() + "2024-01-15,cup_final,Dogs,Ants,99,90\n" + PLAYOFFS, rules=RULES
    )
    courtrank("report", "--all", "--out", tmp_path / "site")
    tab = browser.desktop
    tab.goto((tmp_path / "site/index.html").as_uri())
    assert violations(tab) == []
    tab.click("text=2024")
    assert drawn(tab).locator(".headlines dt").all_text_contents() == [
        "Champion",
        "Top rated",
        "Best record",
    ]
    assert "Cats Beat Ants 2–0 in the final" in text(tab, ".headlines")
    assert "Records include the postseason" in text(tab, "#caveat")
    assert not tab.is_visible("#age")
    tab.fill("#day", "15")
    assert "postseason" not in text(tab, "#caveat")
    tab.hover("#matrix tbody tr:first-child td:last-child")
    assert re.fullmatch(
        r"Ants 2–0 against Dogs .* L 90–99 \(15 Jan, the Cup final, which is not counted\)",
        text(tab, "#matrix-values"),
    )


def test_fixtures_alone_make_a_page(browser, courtrank, write):
    load(courtrank, round_robin(played_through=date.min))
    courtrank("report", "--all", "--out", courtrank.home / "site")
    for path in (write(courtrank), courtrank.home / "site/2024.html"):
        browser.desktop.goto(path.as_uri())
        assert browser.desktop.inner_text(".dateline").startswith("Before the first game")
        assert browser.desktop.locator(".match").first.inner_text().split() == [
            "Bees",
            "at",
            "Ants",
        ]
        assert browser.desktop.locator(".match").count() == 12


def test_a_page_says_its_age_but_a_rained_off_game_does_not_age_it(browser, courtrank, write):
    today = date.today()
    games = round_robin(played_through=today - timedelta(1), first=today - timedelta(10))
    rained_off = re.sub(r"\d+,80", ",", games, count=1)
    path = write(load(courtrank, rained_off))
    assert not browser.visit(path).is_visible("#age")
    later = browser.desktop.context.browser.new_page()
    later.clock.set_fixed_time(datetime.combine(today, datetime.min.time()) + timedelta(30.5))
    later.goto(path.as_uri())
    assert text(later, "#age").endswith(", 31 days ago.")
    later.close()


def test_results_that_stop_mid_season_are_called_old(browser, college_page):
    notice = text(browser.visit(college_page), "#age")
    assert re.fullmatch(
        r"This page stops at 5 Jan 2024, [\d,]+ days ago\. "
        r"Newer results were already overdue when this page was written\.",
        notice,
    )


def test_a_large_league_is_paged_and_its_teams_are_found(browser, college, college_page):
    tab = browser.visit(college_page)
    ranked = [
        team["name"] for team in college.json("ratings", "--model", tab.input_value("#model"))
    ]
    tab.locator("#wins .pager").select_option("2")
    assert column(tab, "name") == ranked[60:]
    assert tab.locator("#matrix tbody th").all_text_contents() == ranked[60:]
    assert set(tab.locator("#talent-chart text").all_text_contents()) & set(ranked) == set(
        ranked[60:]
    )
    for typed, found in [
        ("zzz", []),
        ("St Johns", ["St. John's (NY)"]),
        ("san jose st", ["San José State"]),
        ("Ohio", ["Ohio", *(name for name in ranked if name in ("Ohio State", "Miami (Ohio)"))]),
    ]:
        tab.fill("#find", typed)
        assert column(tab, "name") == found
        assert text(tab, "#found").startswith("No match") == (not found)
    tab.press("#find", "Enter")
    assert text(tab, "#team-name") == text(tab, "#table .first .name") == "Ohio"
    assert is_on_screen(tab, "#table .first")


def test_a_conference_narrows_the_page_and_resumes_are_the_stored_ones(
    browser, college, college_page
):
    tab = browser.visit(college_page, choices="conference=Big+3")
    assert sorted(column(tab, "name")) == sorted(SCHOOLS[3::7])
    assert tab.locator("#matrix tbody tr").count() == 10
    assert tab.locator("#conferences details").count() == 7
    stored = college.rows(
        "SELECT team, wins_above_bubble FROM resumes('2024-01-05', league := 'town')"
    )
    assert tab.locator("#resumes tbody th").all_text_contents() == [team for team, _ in stored]
    assert tab.locator("#resumes tbody b").all_text_contents() == [signed(n) for _, n in stored]
    assert violations(tab) == []


def test_a_long_day_s_games_are_searched(browser, college_page):
    tab = browser.visit(college_page, phone=True)
    shown = tab.locator("#next .match:visible")
    assert shown.count() == 16
    tab.tap("#more-games")
    assert shown.count() == 70
    tab.fill("#find-game", "st johns")
    assert ["St. John's" in card for card in shown.all_inner_texts()] == [True, True]
    tab.fill("#find-game", "zzz")
    assert text(tab, "#games-found").startswith("No match")
    assert fits_the_width(tab)


@pytest.mark.parametrize("typed", ["b3c", "Trio", "Big 3", "B3C Conference"])
def test_both_searches_take_a_conference_as_the_commands_do(browser, college, college_page, typed):
    tab = browser.visit(college_page)
    games = college.json("predict")
    inside = {team["name"] for team in college.json("ratings", "--conference", typed)}
    tab.fill("#find", typed)
    assert set(column(tab, "name")) == inside == set(SCHOOLS[3::7])
    tab.fill("#find-game", typed)
    cards = tab.locator("#next .match:visible").all()
    assert {frozenset(card.locator(".side bdi").all_inner_texts()) for card in cards} == {
        frozenset(pair) for game in games if (pair := {game["home"], game["away"]}) & inside
    }
    for box in ("#find", "#find-game"):
        tab.fill(box, "")


def test_figures_that_ignore_the_chosen_model_name_their_own(browser, college, college_page):
    tab = browser.visit(college_page, choices="model=elo")
    model = re.search(r"rank in the (\w+) model", text(tab, "#next .lede"))[1]
    ranks = {team["name"]: f"#{team['rank']}" for team in college.json("ratings", "--model", model)}
    names, shown = (
        tab.locator(f"#next .side {tag}").all_text_contents() for tag in ("bdi", "small")
    )
    assert shown == [ranks[name] for name in names] != []
    assert re.search(r"from the dynamic model\. .* rated by the \w+ model", text(tab, "#coming"))


def test_draws_are_shown_and_odd_names_stay_text_and_apart(browser, courtrank, write):
    names = [*ODD_NAMES, f"{LONG} A", f"{LONG} B"]
    games = round_robin(names).replace(",85,80", ",80,80").replace(",86,80", ",80,80")
    games += f"2024-02-05,playoff,{LONG} A,{LONG} B,70,70\n"
    tab = browser.visit(write(load(courtrank, games, "--allow-draws")), phone=True)
    assert sorted(column(tab, "name")) == sorted(names)
    assert len(set(tab.locator("#matrix tbody th").all_text_contents())) == len(names)
    tab.locator("#talent-chart").scroll_into_view_if_needed()
    for end in "AB":
        tab.locator("#talent-chart text", has_text=re.compile(f"….*Seniors {end}$")).wait_for()
    assert tab.locator("img").count() == 0
    assert fits_the_width(tab)
    assert tab.eval_on_selector_all(
        "#table .name, .side span",
        "all => all.every(cell => cell.scrollWidth <= cell.clientWidth + 1)",
    )
    assert "1 drawn game" in text(tab, "#odds .match")
    stored = next(row for row in courtrank.json("evaluate") if row["model"] == "dynamic")
    assert f"{stored['accuracy']:.1%}" in text(tab, "#backtest .second")
    tab.select_option("#team-choice", label=f"{LONG} A")
    assert "D 70–70" in text(tab, "#results tbody tr")

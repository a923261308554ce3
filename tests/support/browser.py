"""Headless Chromium, in which any console message or outside request fails a test."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe

DESKTOP = {"viewport": {"width": 1280, "height": 900}, "timezone_id": "Pacific/Honolulu"}
PHONE = {
    "viewport": {"width": 360, "height": 740},
    "has_touch": True,
    "is_mobile": True,
    "color_scheme": "dark",
}


class Browser:
    """One tab for each device, which goes from page to page."""

    def __init__(self, playwright):
        found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
        if not (path := next(found, None)):
            pytest.skip("needs Chromium on PATH")
        chromium, self.faults = playwright.chromium.launch(executable_path=path), []
        self.desktop, self.phone = (self._tab(chromium, device) for device in (DESKTOP, PHONE))

    def visit(self, path, *, phone=False, choices=""):
        """A page that is open already is only put back to its start, which is quicker."""
        tab = self.phone if phone else self.desktop
        tab.goto(f"{path.as_uri()}#{choices}")
        tab.mouse.move(0, 0)
        tab.evaluate("document.activeElement.blur(), scrollTo(0, 0)")
        return drawn(tab)

    def _tab(self, chromium, device):
        tab = chromium.new_page(offline=True, **device)
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, self.faults.append)
        tab.on("request", lambda r: r.url.startswith("file:") or self.faults.append(r))
        return tab


def drawn(tab):
    tab.wait_for_selector("body[aria-busy=false]")
    return tab


def text(tab, selector):
    return " ".join(drawn(tab).inner_text(selector).split())


def column(tab, name):
    return drawn(tab).locator(f"#table td.{name}").all_text_contents()


def is_on_screen(tab, selector):
    """Whole, and not under the bar."""
    return tab.locator(selector).first.evaluate(
        """(element) => {
            const { left, right, top, bottom } = element.getBoundingClientRect();
            const bar = document.querySelector(".bar");
            const ceiling = bar.contains(element) ? 0 : bar.getBoundingClientRect().bottom;
            return left >= 0 && right <= innerWidth
                && top >= ceiling - 1 && bottom <= innerHeight + 1;
        }"""
    )


def violations(tab):
    """By axe-core's rules, however slight. Its preloading would be a request, which is blocked."""
    found = Axe().run(tab, options={"resultTypes": ["violations"], "preload": 0}).response
    return [(rule["id"], rule["nodes"][0]["html"]) for rule in found["violations"]]


def fits_the_width(tab):
    return tab.evaluate("document.documentElement.scrollWidth") <= tab.viewport_size["width"]

"""Find the dates that lack current odds, and store odds once they are drawn."""

from collections.abc import Iterable, Sequence

import polars as pl

from courtrank.config.settings import Settings
from courtrank.flows.runs.access import reading, writing
from courtrank.flows.runs.log import RunLog
from courtrank.reading.history import History
from courtrank.transforms.arrays import day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.models.registry import model_named
from courtrank.transforms.simulation.eligibility import (
    follows_bracket,
    odds_days,
    rules_digests,
    unqualified_teams,
    why_no_odds,
)
from courtrank.transforms.tables.odds import OddsFrames, OddsJob, in_jobs
from courtrank.warehouse.writer import Writer

SIMULATING = "Simulating"


def odds_jobs(
    settings: Settings, log: RunLog, history: History, years: Iterable[int]
) -> list[OddsJob]:
    """For these seasons, and for any whose odds a change has outdated."""
    league, runs = history.league, settings.odds_runs
    if not (league.formats or league.brackets):
        return []
    with reading(settings, log) as reader:
        outdated = reader.rows("state.seasons_with_outdated_odds", league=league.key).rows
        years = [year for year in years if (league.key, year) not in log.failed_seasons]
        years = sorted({*years, *(year for (year,) in outdated)} & history.seasons.keys())
        asked = {"league": league.key, "seasons": years, "runs": runs}
        current = set(reader.rows("state.current_odds", **asked).rows)
        rated = set(reader.rows("state.rated_seasons", league=league.key).rows)
    try:
        choices = [model_named(name) for name in settings.forecast_models]
    except InputError as error:  # its plug-in may be gone, which stops no other model
        log.note(f"No odds were drawn, because of `odds_model`. {error}", needs_attention=True)
        return []
    jobs, reasons = [], {}
    for year in years:
        season = history.seasons[year]
        model = next((model for model in choices if (year, model.name) in rated), None)
        if model is None or (league.key, year, model.name) in log.failed_fits:
            reasons[year] = f"The model {(model or choices[-1]).name} has not rated it."
            continue
        days = odds_days(season, league).tolist()
        days = [
            day
            for day, rules in zip(days, rules_digests(season, league, days), strict=True)
            if day > season.eve or model.memory  # the eve has ratings only with a prior
            if (year, model.name, day_date(day), rules) not in current
        ]
        log.progress.expect(SIMULATING, len(days))
        whole = OddsJob(history.inputs(year), league, model.name, days, runs)
        jobs += in_jobs(whole, settings.cores // len(years))
        if reason := why_no_odds(season, league, int(season.days[-1])):
            reasons[year] = reason
        elif days and (teams := unqualified_teams(season, league)):
            log.note(
                f"The odds of {year} follow its postseason games, although by record these teams "
                f"did not qualify: {', '.join(teams)}. Check the names and stages in `games`.",
                needs_attention=True,
            )
    if reasons:
        others = f" (and {len(reasons) - 1} earlier)" if len(reasons) > 1 else ""
        log.note(f"No odds for {max(reasons)}{others}: {reasons[max(reasons)]}")
    return jobs


def review_odds(writer: Writer, history: History, years: Iterable[int]) -> None:
    """Give these seasons' stored odds the rules that now hold, which may outdate or hide them.

    A fault in the schedule, which may be a source's slip of one night, hides no earlier date's.
    """
    league = history.league
    drawn = writer.frame("state.drawn_odds", league=league.key, seasons=list(years))
    for (year,), part in drawn.group_by("season"):
        season, days = history.seasons[year], part["as_of"].to_physical().to_list()
        with_odds, rules = set(odds_days(season, league)), rules_digests(season, league, days)
        current = [
            new
            if day in with_odds or (new == old and not follows_bracket(season, league, day))
            else None
            for day, new, old in zip(days, rules, part["rules_hash"], strict=True)
        ]
        part = part.with_columns(rules_hash=pl.Series(current, dtype=pl.String))
        writer.set_current_rules(league.key, part)


def store_odds(settings: Settings, log: RunLog, league: str, drawn: Sequence[OddsFrames]) -> None:
    if not drawn:
        return
    frames = OddsFrames(*map(pl.concat, zip(*drawn, strict=True)))
    with writing(settings, log.run) as writer:
        log.run.odds_written += writer.add_odds(league, **frames._asdict())
    log.progress.advance(SIMULATING, len(frames.dates))

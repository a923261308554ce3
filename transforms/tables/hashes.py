"""Hashes of a season's inputs, which say what has to be fitted or drawn again."""

import msgspec
import numpy as np

from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Inputs, Model
from courtrank.transforms.models.registry import MODELS, season_before
from courtrank.transforms.models.results_so_far import carried_counts
from courtrank.transforms.season import REGULAR, Season, digest

# Raise it when a season's frames change for the same inputs, so that seasons are rebuilt.
REVISION = 4


def context_hashes(model: Model, inputs: Inputs, league: League) -> tuple[str, str]:
    """Hashes of a model's parameters and of its prior: its inputs beside the season's results."""
    settings = model.settings(league)
    parameters = digest(msgspec.json.encode([model.revision, settings], order="sorted"))
    prior = model.memory(inputs.among_members, settings) if model.memory else b""
    draws, games, had_margins = carried_counts(before := season_before(model, inputs))
    if before and (draws or not had_margins):
        prior = digest(prior, f"{draws} {games} {had_margins}".encode())
    return parameters.hex(), prior.hex()


def players_hashes(model: Model, inputs: Inputs) -> list[str]:
    """By day. They are empty for a model that takes nothing from box scores or absences."""
    return [each.hex() for each in model.players_digests(inputs)] or [""] * len(inputs.season.days)


def fingerprint(inputs: Inputs, league: League, games_hash: int) -> str:
    """Changes whenever `fit_models` could, so an unchanged season need not be fitted."""
    contexts = {
        m.name: (*context_hashes(m, inputs, league), digest(*m.players_digests(inputs)))
        for m in MODELS.values()
        if m.applies(inputs)
    }
    rules: list[object] = [league.formats, league.resumes, league.calendar(inputs.season.year)]
    rules += league.play_in_names.items()
    rules += [entry for entry in league.brackets if entry.season == inputs.season.year]
    facts = [
        REVISION,
        games_hash,
        contexts,
        rules,
        inputs.season.teams,
        inputs.season.is_member.tolist(),
    ]
    return digest(msgspec.json.encode(facts, order="sorted")).hex()


def fixtures_hash(season: Season) -> str:
    """Of the games still to play. It is empty once there are none."""
    games = ~season.is_played & ((season.stage == REGULAR) | season.is_coming(season.days[-1]))
    codes = np.array(season.codes)
    columns = season.day, codes[season.home], codes[season.away], season.is_neutral
    fixtures = [column[games].tolist() for column in columns]
    return digest(msgspec.json.encode(fixtures)).hex() if games.any() else ""

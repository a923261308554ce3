"""Every rating model, in the order that tables list them, with users' plug-ins last."""

import traceback
from pathlib import Path

from courtrank.transforms.errors import InputError, ModelError
from courtrank.transforms.league import League
from courtrank.transforms.models import (
    bayes,
    dynamic,
    eigenvector,
    elo,
    hybrid,
    margin,
    mle,
    roster,
    srs,
)
from courtrank.transforms.models.evaluation import BASELINE
from courtrank.transforms.models.interface import Fit, Inputs, Model
from courtrank.transforms.models.outsiders import with_outsiders
from courtrank.transforms.models.plug_ins import plug_ins
from courtrank.transforms.models.results_so_far import suited_to_results
from courtrank.transforms.season import Season

BUILT_IN = [
    mle.MODEL,
    bayes.MODEL,
    margin.MODEL,
    srs.MODEL,
    hybrid.MODEL,
    eigenvector.MODEL,
    elo.MODEL,
    dynamic.MODEL,
    roster.MODEL,
]
MODELS: dict[str, Model] = {model.name: model for model in BUILT_IN}
MODELS |= {model.name: model for model in plug_ins(taken={*MODELS, BASELINE})}


def model_named(name: str) -> Model:
    if not (model := MODELS.get(name) or MODELS.get(name.lower())):
        raise InputError(f"There is no model {name!r}. Use one of {', '.join(MODELS)}.")
    return model


def run(model: Model, inputs: Inputs, league: League) -> Fit:
    """A model's fit, as everything that forecasts from it should get it."""
    settings = model.settings(league)
    try:
        fit = model.fit(inputs.among_members, settings)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a plug-in may exit, or make Polars panic
        raise ModelError(_cause(error)) from error
    fit = with_outsiders(fit, inputs.season)
    return suited_to_results(fit, inputs.season, season_before(model, inputs))


def season_before(model: Model, inputs: Inputs) -> Season | None:
    return inputs.earlier[-1] if model.memory and inputs.earlier else None


def _cause(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r}, in {Path(place.filename).name} at line {place.lineno}"

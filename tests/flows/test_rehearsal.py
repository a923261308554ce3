from courtrank.flows.steps import rehearsal
from courtrank.transforms.compiling import awaits_compiling
from courtrank.transforms.models.registry import BUILT_IN, run
from courtrank.transforms.simulation.standings import standings


def test_the_made_up_games_reach_every_model_and_the_seeding():
    history = rehearsal._made_up_history()
    ((year, season),) = history.seasons.items()
    for model in BUILT_IN:
        assert model.applies(history.inputs(year))
        assert run(model, history.inputs(year), history.league).rating.any()
    assert standings(season, history.league)["seed"].count()
    # Were compiled code to move out of these files, every run would rehearse.
    assert not any(map(awaits_compiling, (rehearsal.newton, rehearsal.tiebreaks)))

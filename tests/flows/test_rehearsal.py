from courtrank.flows.steps import rehearsal
from courtrank.transforms.compiling import awaits_compiling
from courtrank.transforms.models.registry import BUILT_IN, run


def test_the_made_up_games_reach_every_model():
    history = rehearsal._made_up_history()
    (inputs,) = map(history.inputs, history.seasons)
    for model in BUILT_IN:
        assert model.applies(inputs)
        assert run(model, inputs, history.league).rating.any()
    # Were compiled code to move out of these files, every run would rehearse.
    assert not any(map(awaits_compiling, (rehearsal.newton, rehearsal.kalman)))


def test_the_made_up_games_reach_the_simulator():
    assert rehearsal._rehearse_odds().odds["team"].n_unique() == 30

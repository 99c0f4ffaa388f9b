import numpy as np
import pytest

from hatter_tui import api
from tests.helpers import run_json


def test_it_gives_what_the_commands_give():
    trained = api.train("casino", "sarsa-lambda", episodes=5, seed=3, lambda_=0.5)
    flags = ["--learner", "sarsa-lambda", "--episodes", "5", "--seed", "3", "--lambda", "0.5"]
    assert trained.returns.tolist() == run_json("train", "casino", *flags)["runs"][0]["returns"]


def test_a_world_of_arrays_goes_everywhere():
    world = api.world_from_arrays([0, 0], [0, 1], [0, 0], reward=[1, 2], gamma=0.5, max_steps=10)
    assert api.solve(world).start_value == pytest.approx(4)
    assert api.evaluate(world, np.array([[1.0, 0.0]])) == pytest.approx([2])
    assert api.train(world, steps=200).greedy_value == pytest.approx(4)
    assert api.fit(world, api.collect(world, 50)).q == pytest.approx(np.array([[3, 4]]), abs=1e-4)


@pytest.mark.parametrize(
    "call",
    [
        lambda: api.train("cliff"),
        lambda: api.train("cliff", episodes=2.5),
        lambda: api.fit("cliff", "nothing.csv"),
        lambda: api.train("cliff", steps=1, seed=-1),
        lambda: api.train("cliff", steps=1, alhpa=0.1),
        lambda: api.compare("cliff", ["sarsa"], episodes=0),
        lambda: api.predict("cliff", episodes=0),
        lambda: api.evaluate("cliff", np.ones((37, 4))),
        lambda: api.collect("cliff", 5, np.ones((2, 2))),
    ],
)
def test_mistakes_are_hatter_errors(call):
    with pytest.raises(api.HatterError):
        call()

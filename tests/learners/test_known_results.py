"""Results from the literature and from an independent implementation, over many seeds."""

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels.load import load_level
from tests.helpers import run_json


@pytest.mark.parametrize(
    ("learner", "mean", "error", "greedy", "circling"),
    [
        ("q-learning", -50.2, 0.2, -13, 0),
        ("sarsa", -26.9, 0.2, -17, 0.17),
        ("expected-sarsa", -20.9, 0.1, -15, 0),
    ],
)
def test_the_cliff_table(learner, mean, error, greedy, circling):
    flags = ["--alpha", "0.5", "--epsilon", "0.1", "--episodes", "500", "--runs", "1000"]
    runs = run_json("train", "cliff", "--learner", learner, *flags)["runs"]
    # Both figures have that standard error, so this is three errors of their difference.
    lately = np.mean([each["returns"][-100:] for each in runs])
    assert lately == pytest.approx(mean, abs=3 * np.sqrt(2) * error)
    values = np.array([each["greedy_value"] or -np.inf for each in runs])
    assert np.median(values) == greedy
    assert np.isinf(values).mean() == pytest.approx(circling, abs=0.05 * bool(circling))
    assert learner != "q-learning" or (values == -13).all()


@pytest.mark.parametrize("learner", REGISTRY)
def test_defaults_learn_the_cliff(learner):
    planner = "planning" in REGISTRY[learner].kind
    runs, episodes = (10, 20) if planner else (20, 5000)
    (standing,) = api.compare("cliff", [learner], episodes=episodes, runs=runs)
    assert (standing.greedy_values >= -25).mean() >= 0.9


@pytest.mark.parametrize("learner", ["mc", "sarsa", "q-learning", "lspi"])
def test_defaults_learn_the_casino(learner):
    (standing,) = api.compare("casino", [learner], episodes=5000, runs=20)
    assert (standing.greedy_values >= 0.95 * api.solve("casino").start_value).mean() >= 0.9


def test_td_beats_monte_carlo_on_the_random_walk():
    """Sutton and Barto, example 6.2: the best step size of each."""

    def error(method, alpha):
        settings = {"episodes": 100, "runs": 25, "alpha": alpha, "initial_q": 0.5}
        return api.predict("random-walk", method, **settings).error[1:].mean()

    assert api.evaluate("random-walk") == pytest.approx(np.arange(1, 6) / 6)
    assert error("td0", 0.1) < 0.8 * min(error("mc", 0.04), error("mc", "1/n"))


def test_monte_carlo_is_unbiased_and_td_varies_less():
    mc = api.predict("random-walk", "mc", episodes=10, runs=200)
    td = api.predict("random-walk", "td0", episodes=10, runs=200, alpha=0.1)
    assert mc.bias[-1] < 0.03 < 0.3 < td.bias[-1]
    assert td.deviation[-1] < 0.5 * mc.deviation[-1]
    assert mc.error == pytest.approx(np.hypot(mc.bias, mc.deviation))


def test_double_q_avoids_the_maximisation_bias():
    """Sutton and Barto, figure 6.5: early on, only Q-learning mostly goes left."""
    level = load_level("maximization-bias")

    def share_left(learner):
        runs = [
            api.train(level, learner, episodes=60, seed=seed, alpha=0.1, epsilon=0.1)
            for seed in range(40)
        ]
        return np.mean([run.knowledge.visits[0, 0] / 60 for run in runs])

    assert share_left("q-learning") > 0.6
    assert share_left("double-q") < 0.4


def test_planning_speeds_up_dyna_q():
    """Sutton and Barto, figure 8.2: the steps of the episodes after the first."""
    level = load_level("dyna-maze")

    def steps(planning, seed):
        game = api.Game(level, "dyna-q", {"alpha": 0.1, "planning": planning}, seed)
        game.drive(episodes=2)
        before = game.steps
        game.drive(episodes=8)
        return (game.steps - before) / 8

    none, some, much = (np.mean([steps(n, seed) for seed in range(10)]) for n in (0, 5, 50))
    assert none > 4 * some > 4 * much
    assert much < 22

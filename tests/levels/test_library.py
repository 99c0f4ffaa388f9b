import re
from pathlib import Path

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.levels.catalogue import GROUPS, catalogue
from hatter_tui.levels.checks import find_warnings
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.evaluation import evaluate
from hatter_tui.solvers.exact import solve
from hatter_tui.world.policies import uniform_over
from tests.helpers import CASES, run_json
from tests.levels.building import build

DOCS = Path(__file__).parents[2] / "docs"
KEYS = [key for keys in GROUPS.values() for key in keys]
# The point of the shortcut is that a learner which is content never finds it.
NOT_LEARNED = [*GROUPS["Beyond the table"], "shortcut-maze"]
EPISODES = {"frozen-lake": 5000, "pool-of-tears": 5000, "queens-croquet": 20_000}
EPISODES |= {"blackjack": 300_000, "racetrack": 20_000}


def test_every_file_is_in_a_group_and_in_the_docs():
    assert [entry.key for entry in catalogue()] == KEYS
    assert re.findall(r"(?m)^\| `([\w-]+)` \|", (DOCS / "library.md").read_text("utf-8")) == KEYS


@pytest.mark.parametrize("key", KEYS)
def test_a_level_has_its_words_and_no_warnings(key):
    level, [entry] = load_level(key), [entry for entry in catalogue() if entry.key == key]
    assert (entry.name, entry.description) == (level.name, level.description)
    assert level.description
    assert level.hint
    assert len(find_warnings(level)) == (key == "windy")  # its wind shuts some cells off


@pytest.mark.parametrize("key", [key for key in KEYS if key not in NOT_LEARNED])
def test_q_learning_learns_a_level_with_the_settings_that_it_suggests(key):
    level, learned = load_level(key), 0
    for seed in range(5):
        run = api.train(level, episodes=EPISODES.get(key, 2000), seed=seed)
        best = solve(level.world.at(seed, run.steps)).start_value
        learned += run.greedy_value >= best - 0.1 * abs(best)
    assert learned >= 4


@pytest.mark.parametrize(
    "key", ["cliff", "frozen-lake", "gridworld", "four-by-three", "windy", "chain-walk"]
)
def test_a_classic_is_the_world_whose_values_are_known(key):
    known = load_level(CASES / "solved" / f"{key.removesuffix('-walk')}.toml").world
    level = load_level(key, known.gamma if key == "four-by-three" else None)  # known at γ 0.9 too
    np.testing.assert_allclose(solve(level.world).q, solve(known).q)


def test_four_by_three_has_the_utilities_of_russell_and_norvig():
    values = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
    np.testing.assert_allclose(solve(load_level("four-by-three").world).values, values, atol=5e-4)


def test_the_textbooks_values():
    walk = load_level("random-walk").world
    np.testing.assert_allclose(evaluate(walk, uniform_over(walk.real)), np.arange(1, 6) / 6)
    assert solve(load_level("dyna-maze").world).start_value == pytest.approx(0.95**13)
    assert solve(load_level("maximization-bias").world).q[0, :2] == pytest.approx([-0.1, 0])


@pytest.mark.parametrize("page", ["levels.md", "gymnasium.md"])
def test_the_examples_in_the_reference_work(page):
    blocks = re.findall(r"(?s)```(toml|python)\n(.*?)```", (DOCS / page).read_text("utf-8"))
    assert blocks
    for language, text in blocks:
        if language == "toml":
            assert not find_warnings(build(text))
        else:
            exec(text, {})


def test_each_level_has_an_aim_of_its_own_that_fits():
    aims = [load_level(key).aim for key in KEYS]
    assert len(set(aims)) == len(KEYS)
    assert all(0 < len(aim) <= 72 for aim in aims)


@pytest.mark.parametrize(
    ("key", "learner"),
    [
        *((key, "mc") for key in GROUPS["Wonderland"] if key != "tea-party"),
        *((key, "sarsa") for key in ("tea-party", "tulgey-wood")),
        *((key, "lspi") for key in ("queens-croquet", "tulgey-wood")),
    ],
)
def test_the_hardest_pairs_come_within_a_third_of_the_best_in_a_million_steps(key, learner):
    """On one seed of two, at least. `benchmarks/defaults.py` has every pair, on twenty."""
    best = solve(load_level(key).world).start_value
    values = (api.train(key, learner, steps=10**6, seed=seed).greedy_value for seed in range(2))
    assert any(value >= best - abs(best) / 3 for value in values)


def test_a_given_epsilon_overrules_a_suggested_actor_that_has_no_use_for_it():
    flags = ["--learner", "lspi", "--steps", 0]
    assert run_json("train", "tulgey-wood", *flags)["settings"]["actor"] == "ucb"
    assert run_json("train", "tulgey-wood", *flags, "--epsilon", 0.2)["settings"]["epsilon"] == 0.2

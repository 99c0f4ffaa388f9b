import json
from pathlib import Path

import numpy as np
from click.testing import CliRunner

from hatter_tui.cli.main import hatter
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import build_level

CASES = Path(__file__).parent / "cases"
FAULTS = CASES / "faults"
PERFECT_WALK = ["north", *["east"] * 11, "south"]  # along the cliff

# Chance, noise, endings, cuts and rooms of unequal size, as wide as a grid so as to share its code.
MIXED = """
gamma = 0.9
max_steps = 7
start = ["a", "b"]
[rooms.a.machines]
one = [{ reward = -1, to = "b" }, { reward = -2, spread = 1 }]
two = [{ reward = -3, to = "c" }]
[rooms.b.machines]
one = [{ reward = -1, to = "a", cards = 3 }, { reward = -2, ends = true }]
two = [{ reward = -1, to = "c" }, { reward = -4 }]
three = [{ reward = -2, spread = 2 }]
four = [{ reward = -1, to = "a" }, { to = "c", reward = -1 }]
[rooms.c.machines]
only = [{ reward = -1, to = "a", cards = 4 }, { reward = -5, ends = true }]
"""


def light(learner):
    """Settings that make a planner quick enough to interpret."""
    return {"simulations": 8, "depth": 4} if learner in ("rollout", "mcts") else {}


def run(*arguments):
    """Run a command in this process. A traceback fails the test."""
    return CliRunner().invoke(hatter, [str(each) for each in arguments], catch_exceptions=False)


def run_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=_not_strict_json)


def _not_strict_json(constant):
    raise AssertionError(f"{constant} is not JSON")


def level_of(text):
    return build_level(Source("toml", text, "test"))


def walk(game, actions):
    for action in actions:
        game.move(action)


def assert_same_run(one, other):
    """Bit for bit, apart from the note of the last update."""
    first, second = one.state(), other.state()
    assert first.position == second.position
    np.testing.assert_equal(first.rng, second.rng)
    assert first.arrays.keys() == second.arrays.keys()
    for name in first.arrays.keys() - {"report"}:
        assert first.arrays[name].tobytes() == second.arrays[name].tobytes(), name

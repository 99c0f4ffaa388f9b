import numpy as np
import pytest

from hatter_tui.errors import HatterError
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.solvers.exact import solve
from hatter_tui.world.build import world_from_arrays, world_from_table

TWO = {"state": [0, 1], "action": 0, "next_state": [1, 0]}


def test_outcomes_may_come_in_any_order():
    world = world_from_arrays(
        state=[1, 0, 0, 0, 0],
        action=[0, 1, 0, 1, 1],
        next_state=[-1, 1, 0, 0, 0],
        reward=[5, 1, 0, 2, 9],
        probability=[1, 0.25, 1, 0.75, 0],
        ended=[True, False, False, False, False],
    )
    assert world.outcomes(0, 1) == [(0.25, 1, 1, False), (0.75, 0, 2, False)]
    assert world.outcomes(1, 0) == [(1, world.end, 5, True)]
    assert list(world.action_names) == [("0", "1"), ("0",)]
    assert (world.state_names.index("1"), "01" in world.state_names) == (1, False)


def test_arrays_are_broadcast_into_a_level():
    state, action = np.arange(50)[:, None], np.arange(2)
    following = np.maximum(state + 2 * action - 1, 0)
    world = world_from_arrays(state, action, following, -1, ended=following == 50, gamma=1)
    level = level_from_world(world, "corridor")
    assert solve(level.world).start_value == pytest.approx(-50)
    assert (level.world.n_states, level.layout.room(49).name) == (50, "49")


def test_a_level_from_arrays_is_checked_at_gamma_one():
    with pytest.raises(HatterError, match="not finite"):
        level_from_world(world_from_arrays(**TWO, reward=1, gamma=1))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"next_state": [1, 2]}, "next_state 2"),
        ({"next_state": [-1, 0]}, "next_state -1"),
        ({"next_state": [0.5, 0]}, "whole numbers"),
        ({"state": [0, 2]}, "of state 1 has no outcome"),
        ({"state": [0, -1]}, "count from 0"),
        ({"state": [0, 10**12]}, "2,000,000 states"),
        ({"action": [0, 1]}, "Action 0 of state 1"),
        ({"action": [0, 64]}, "64 actions"),
        ({"reward": [0, np.nan]}, "finite"),
        ({"reward": [1, 2, 3]}, "one entry for each outcome"),
        ({"probability": [1, 0.5]}, "sum to 0.5"),
        ({"start": 2}, "start must be"),
        ({"start": [0, 0]}, "start must be"),
        ({"gamma": 2}, "gamma"),
        ({"max_steps": 0}, "max_steps"),
        ({"state_names": ["a", "a"]}, "different strings"),
        ({"action_names": [["a"], []]}, "action_names"),
        ({"coordinates": [[0]]}, "one row for each state"),
    ],
)
def test_wrong_arrays_are_refused(change, words):
    with pytest.raises(HatterError, match=words):
        world_from_arrays(**TWO | change)


@pytest.mark.parametrize("table", [{}, {1: {}}, [[[(1, 0)]]], [[[]]], [[[(1, 0, 0, False)]], []]])
def test_wrong_tables_are_refused(table):
    with pytest.raises(HatterError):
        world_from_table(table)

import itertools
import re

import numpy as np
import pytest

from hatter_tui.levels.checks import find_warnings
from hatter_tui.levels.grid.generators import maze, starter
from hatter_tui.levels.load import load_level
from hatter_tui.levels.rooms.generators import deal_casino
from hatter_tui.levels.templates import TEMPLATES
from tests.levels.building import build, drawn


def assert_is_a_casino_with_a_secret(level):
    """Tries all 81 policies, with no help from the solvers."""
    world, rooms = level.world, np.arange(4)
    assert "Casino" in level.name
    assert (world.n_actions.tolist(), world.gamma, world.max_steps) == ([3] * 4, 0.9, 30)
    assert np.bincount(world.pair_of_outcome, level.layout.copies).tolist() == [10] * 12
    assert not world.can_end
    assert not find_warnings(level)
    leads = np.stack([world.expected(1.0 * (world.next_state == room)) for room in rooms], axis=-1)
    values = {
        policy: np.linalg.solve(
            np.eye(4) - 0.9 * leads[rooms, policy], world.mean_reward[rooms, policy]
        )
        for policy in itertools.product(range(3), repeat=4)
    }
    best = max(values, key=lambda policy: values[policy].sum())
    grabbing = tuple(world.mean_reward.argmax(axis=1))
    assert np.not_equal(best, grabbing).sum() >= 2
    assert world.start_value(values[grabbing]) <= 0.7 * world.start_value(values[best])


def test_the_casino_keeps_a_secret():
    assert_is_a_casino_with_a_secret(load_level("casino"))


def test_every_deal_is_new_and_keeps_a_secret():
    levels = [build(deal_casino(seed)) for seed in range(40)]
    for level in levels:
        assert_is_a_casino_with_a_secret(level)
    assert len({level.world.reward.tobytes() for level in levels}) == len(levels)
    assert deal_casino(7) == levels[7].source.text


def test_a_maze_of_any_size_has_one_path_between_any_two_cells():
    for width, height in itertools.product([1, 2, 3, 4, 9, 12], repeat=2):
        if width * height > 1:
            level = build(maze(width, height, seed=width))
            floor = np.array([list(row) for row in drawn(level)]) != "#"
            joins = (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum()
            assert floor.shape == (height, width)
            assert joins == floor.sum() - 1
            assert not find_warnings(level)


def test_a_maze_depends_on_its_seed_alone():
    assert maze(9, 9, 1) == maze(9, 9, 1)
    assert drawn(build(maze(9, 9, 1))) != drawn(build(maze(9, 9, 2)))


@pytest.mark.parametrize("kind", ["grid", "rooms", "pendulum", "mountain-car"])
def test_a_starter_is_sound(kind):
    assert not find_warnings(build(TEMPLATES[kind].write(None, 0)))


def test_what_the_starter_suggests_in_comments_works():
    level = build(re.sub(r"(?m)^# (\w+ = )", r"\1", starter()))
    assert (level.name, level.world.width, any(level.layout.wind)) == ("My garden", 8, True)

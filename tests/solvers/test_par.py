from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from hatter_tui.levels.load import load_level
from hatter_tui.solvers.exact import solve
from hatter_tui.solvers.finite_horizon import par_of
from hatter_tui.world.build import world_from_arrays
from tests.helpers import FAULTS, level_of, run_json


def par(world):
    return par_of(world, solve(world))


def test_par_takes_the_tied_action_that_scores_best():
    assert run_json("solve", FAULTS / "par.toml")["par"] == pytest.approx(1)
    assert run_json("solve", "cliff")["par"] == -13


@pytest.mark.parametrize("seed", range(30))
def test_par_agrees_with_a_search_of_every_best_move(seed):
    rng = np.random.default_rng(seed)
    state, action, _ = np.indices((5, 3, 2))
    after, reward = rng.integers(0, 6, state.shape), rng.integers(0, 2, state.shape)
    gamma, steps = rng.choice([0, 0.5]), int(rng.choice([3, 40]))
    world = world_from_arrays(
        state, action, after, reward, 0.5, after == 5, gamma=gamma, max_steps=steps
    )
    solution = solve(world)

    @cache
    def score(here, left):
        if here == world.end or not left:
            return 0
        return max(
            sum(p * (r + score(to, left - 1)) for p, to, r, _ in world.outcomes(here, move))
            for move in np.flatnonzero(solution.q[here] > solution.values[here] - 1e-9)
        )

    assert par_of(world, solution) == pytest.approx(score(0, steps))


def test_a_limit_of_a_billion_steps_is_multiplied_out():
    # At γ = 0 both machines of the hall tie, but the garden pays more for ever after.
    text = """
    gamma = 0
    max_steps = 1_000_000_000
    rooms.hall.machines = { stay = [{ reward = 1 }], go = [{ reward = 1, to = "garden" }] }
    rooms.garden.machines = { there = [{ reward = 5, to = "shed" }] }
    rooms.shed.machines = { back = [{ to = "garden" }] }
    """
    assert par(level_of(text).world) == pytest.approx(1 + 5 * 500_000_000, abs=0.01)


def test_a_large_field_of_ties_is_crossed_by_a_shortest_way():
    rows = ["S" + "." * 59, *["." * 60] * 58, "." * 59 + "G"]
    world = level_of(f"gamma = 0.5\n[grid]\nmap = {rows}").world
    assert par(world) == pytest.approx(-118)
    assert par(replace(world, max_steps=100)) == pytest.approx(-100)


def test_par_on_the_lake_is_its_chance_of_success():
    assert par(load_level("frozen-lake").world) == pytest.approx(14 / 17, abs=1e-6)

from itertools import groupby

import numpy as np
import pytest

from hatter_tui.solvers.evaluation import evaluate
from hatter_tui.solvers.exact import solve
from hatter_tui.solvers.stepwise import WATCHABLE, DynamicProgramming
from tests.solvers.worlds import END, EXPECTED, case, grid, random_world, world_of

each_method = pytest.mark.parametrize("method", WATCHABLE)


def finish(dp):
    reports = [dp.step()]
    while not reports[-1].converged:
        assert len(reports) < 50_000
        reports.append(dp.step())
    return reports


def assert_solved(dp):
    exact = solve(dp.world).values
    finite = np.isfinite(exact)
    assert dp.values == pytest.approx(exact, abs=1e-7, nan_ok=True)
    assert evaluate(dp.world, dp.policy)[finite] == pytest.approx(exact[finite], abs=1e-7)


def always(world, action):
    return np.eye(world.width)[np.minimum(action, world.n_actions - 1)]


@each_method
@pytest.mark.parametrize("name", ["cliff", "chain", "four-by-three", "pocket", "wait-or-grab"])
def test_known_values(name, method):
    dp = DynamicProgramming(case(name), method)
    finish(dp)
    assert dp.world.start_value(dp.values) == pytest.approx(EXPECTED[name]["start_value"])
    assert_solved(dp)


@each_method
@pytest.mark.parametrize("gamma", [0, 0.5, 1])
def test_random_worlds_are_solved_after_any_mix_of_steps(method, gamma):
    for seed in range(20):
        world, rng = random_world(seed, gamma), np.random.default_rng(seed)
        dp = DynamicProgramming(world, method, always(world, seed % 3))
        for state in rng.integers(world.n_states, size=seed):
            dp.method = rng.choice(WATCHABLE)
            rng.choice([dp.update_q, dp.improve, lambda _, dp=dp: dp.step()])(state)
        dp.method = method
        finish(dp)
        assert_solved(dp)


@pytest.mark.parametrize("slip", [0, 0.2])
def test_rule_7_policy_iteration_recovers_from_a_policy_that_never_ends(slip, tmp_path):
    world = grid(tmp_path, ["....", "....", "....", "SCCG"], slip=slip)
    dp = DynamicProgramming(world, "policy-iteration", always(world, 0))
    while dp.step().phase == "evaluation":
        assert np.isfinite(dp.values).all()
    assert (dp.values == -np.inf).all()
    finish(dp)
    assert_solved(dp)


def test_rule_7_policy_iteration_learns_to_wait():
    world = case("wait-or-grab")
    dp = DynamicProgramming(world, "policy-iteration", always(world, 1))
    finish(dp)
    assert dp.values.tolist() == [0, -2]


def test_rule_6_policy_iteration_stops_among_ties():
    world = world_of([[[(1, END, 0.3)], [(0.5, END, 0.2), (0.5, END, 0.4)]]])
    reports = finish(DynamicProgramming(world, "policy-iteration", always(world, 0)))
    assert [each.phase for each in reports] == ["evaluation", "exact evaluation", "improvement"]
    assert not reports[-1].cycled


def test_rule_6_policy_iteration_says_when_it_cycled(monkeypatch):
    def flattering_the_other_room(world, policy):
        return np.array([0.0, policy[0, 1], policy[0, 0]])

    monkeypatch.setattr("hatter_tui.solvers.stepwise.evaluate", flattering_the_other_room)
    world = world_of([[[(1, 1, 0)], [(1, 2, 0)]], [[(1, END, 0)]], [[(1, END, 0)]]], 0.9)
    assert finish(DynamicProgramming(world, "policy-iteration", always(world, 0)))[-1].cycled


def test_values_spread_one_cell_a_sweep(tmp_path):
    dp = DynamicProgramming(grid(tmp_path, ["S..G"]), "value-iteration")
    assert [each.changed.tolist() for each in finish(dp)] == [[0, 1, 2], [0, 1], [0], []]
    assert (dp.sweeps, dp.backups) == (4, 12)


def test_evaluation_is_apart_from_improvement():
    dp = DynamicProgramming(case("chain"), "policy-iteration")
    phases = [phase for phase, _ in groupby(each.phase for each in finish(dp))]
    assert phases == ["evaluation", "exact evaluation", "improvement"] * (dp.improvements + 1)


@each_method
def test_a_backup_reports_the_numbers_that_it_used(method):
    dp = DynamicProgramming(case("four-by-three"), method)
    for _ in range(40):
        backup = dp.step().backup
        terms = zip(backup.outcomes, backup.ahead, strict=True)
        q = sum(each.probability * (each.reward + dp.world.gamma * ahead) for each, ahead in terms)
        assert backup.q[backup.action] == pytest.approx(q)
        assert backup.after == dp.values[backup.state]


def test_by_hand():
    dp = DynamicProgramming(world_of([[[(1, 0, 1)], [(1, END, 4)]]], 0.5), "async-dp")
    assert dp.update_q(0).backup.q == [1, 4]
    assert dp.values[0] == 2.5
    assert dp.update_q(0).backup.q == [2.25, 4]
    assert dp.improve(0).changed.tolist() == [0]
    assert (dp.policy[0].tolist(), dp.values[0]) == ([0, 1], 4)
    assert dp.improve(0).changed.tolist() == []

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from hatter_tui.solvers.evaluation import evaluate, expected_score, start_value
from hatter_tui.solvers.exact import solve
from hatter_tui.world.policies import uniform_over
from tests.solvers.worlds import END, case, grid, partial_sums, random_world, world_of


def random_policy(world, seed):
    weights = np.random.default_rng(seed).integers(3, size=world.real.shape) * world.real
    weights[weights.sum(axis=1) == 0, 0] = 1
    return weights / weights.sum(axis=1, keepdims=True)


def only_policy(world):
    return np.ones((world.n_states, 1))


def corridor(n, forward, gamma=1.0, max_steps=1000):
    back = 1 - forward
    table = [
        [[(forward, s + 1 if s + 1 < n else END, -1), (back, max(s - 1, 0), -1)]] for s in range(n)
    ]
    return world_of(table, gamma, max_steps)


@pytest.mark.parametrize("gamma", [0, 0.9, 0.999, 1])
def test_random_policies_agree_with_adding_up_their_rewards(gamma):
    for seed in range(100):
        world = random_world(seed, gamma)
        policy = random_policy(world, seed)
        values, sums = evaluate(world, policy), partial_sums(world, policy, 2**24)
        finite, infinite = np.isfinite(values), np.isinf(values)
        assert values[finite] == pytest.approx(sums[finite], abs=1e-8)
        assert (sums[infinite] * np.sign(values[infinite]) > 100).all()
        assert start_value(world, policy) == pytest.approx(values[0], nan_ok=True)


def test_rule_7_a_policy_that_never_ends_is_worth_minus_infinity():
    world = case("cliff")
    north = np.eye(4)[np.zeros(world.n_states, int)]
    assert (evaluate(world, north) == -np.inf).all()
    assert start_value(world, north) == -np.inf


@pytest.mark.parametrize(
    ("there", "back", "value"), [(0, 0, 5), (2, -1, np.inf), (1, -2, -np.inf), (1, -1, np.nan)]
)
def test_rule_7_a_loop_is_judged_by_a_whole_lap(there, back, value):
    world = world_of([[[(1, 1, 5)]], [[(1, 2, there)]], [[(1, 1, back)]]])
    assert start_value(world, only_policy(world)) == pytest.approx(value, nan_ok=True)


def test_a_fair_bet_is_not_spoilt_by_rounding():
    world = world_of([[[(0.1, 0, 3), (0.3, 0, -1), (0.6, 0, 0)]]])
    assert start_value(world, only_policy(world)) == solve(world).start_value == 0


@pytest.mark.parametrize(
    ("n", "forward"), [(40, 0.125), (500, 0.25), (500, 0.5), (500, 0.75)], ids=str
)
def test_a_walk_against_the_drift_keeps_its_digits(n, forward):
    p, crossing, total = Fraction(forward), 0, 0
    for _ in range(n):
        crossing = (1 + (1 - p) * crossing) / p
        total += crossing
    world = corridor(n, forward)
    assert start_value(world, only_policy(world)) == pytest.approx(-float(total), rel=1e-11)


def test_a_value_too_large_for_a_float_is_minus_infinity():
    world = corridor(500, 0.01)
    assert start_value(world, only_policy(world)) == -np.inf


def test_a_trap_in_two_dimensions_satisfies_the_bellman_equation(tmp_path):
    world = grid(tmp_path, ["S" + "." * 24, *["." * 25] * 23, "." * 24 + "G"])
    policy = np.tile([0.4, 0.1, 0.1, 0.4], (world.n_states, 1))
    values = evaluate(world, policy)
    ahead = world.expected(np.append(values, 0)[world.next_state])
    # The time to reach a state is one over its long-run share, here 4^-48 of the whole or so.
    assert 4.0**47 < -values[0] < 4.0**51
    assert values == pytest.approx((policy * (ahead - 1)).sum(axis=1), rel=1e-12)


@pytest.mark.parametrize("forward", [0.5, 0.99])
def test_the_start_value_of_a_large_world_is_that_of_the_whole(forward, monkeypatch):
    monkeypatch.setattr("hatter_tui.solvers.evaluation.NEIGHBOURHOOD", 5)
    world = corridor(350, forward, gamma=0.95)
    world = replace(world, reward=np.random.default_rng(0).normal(size=len(world.reward)))
    expected = partial_sums(world, only_policy(world), 2**11)[0]
    assert start_value(world, only_policy(world)) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("max_steps", [1, 30, 840, 5001, 10**6])
def test_a_score_is_the_plain_sum_up_to_the_cut(max_steps):
    for seed in range(10):
        world = random_world(seed, 0.5, max_steps=max_steps)
        policy = random_policy(world, seed)
        expected = partial_sums(replace(world, gamma=1.0), policy, max_steps)[0]
        assert expected_score(world, policy) == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("max_steps", [900, 10**5])
def test_a_score_in_a_larger_world_heeds_a_cut_only_if_it_is_met(max_steps):
    world = corridor(450, 0.75, max_steps=max_steps)
    expected = partial_sums(world, only_policy(world), max_steps)[0]
    assert expected_score(world, only_policy(world)) == pytest.approx(expected, rel=1e-10)


def test_par_on_the_cliff():
    world = case("cliff", gamma=0.9)
    assert expected_score(world, solve(world).policy) == -13
    assert expected_score(world, uniform_over(world.real)) < -5000

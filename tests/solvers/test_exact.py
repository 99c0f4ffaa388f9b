import numpy as np
import pytest

from hatter_tui.errors import HatterError
from hatter_tui.solvers.evaluation import evaluate, expected_score
from hatter_tui.solvers.exact import METHODS, solve
from hatter_tui.solvers.undiscounted import unbounded_states
from tests.solvers.worlds import (
    END,
    EXPECTED,
    case,
    deterministic_policies,
    grid,
    linear_program,
    partial_sums,
    random_world,
    world_of,
)

each_method = pytest.mark.parametrize("method", METHODS)


@each_method
@pytest.mark.parametrize("name", EXPECTED)
def test_known_values(name, method):
    world = case(name)
    solution = solve(world, method)
    values = dict(zip(world.state_names, solution.values, strict=True))
    for state, value in EXPECTED[name]["values"].items():
        assert values[state] == pytest.approx(-np.inf if value is None else value, abs=1e-7)
    assert solution.start_value == pytest.approx(EXPECTED[name]["start_value"], abs=1e-7)
    assert solution.error_bound <= 1e-8
    assert evaluate(world, solution.policy) == pytest.approx(solution.values, abs=1e-8)


@pytest.mark.parametrize("gamma", [0, 0.3, 0.9, 0.99, 0.9999])
def test_random_worlds_agree_with_a_linear_program(gamma):
    for seed in range(15):
        world = random_world(seed, gamma)
        values = linear_program(world)
        for method in METHODS:
            solution = solve(world, method)
            assert solution.values == pytest.approx(values, abs=1e-8, rel=1e-10), (seed, method)
            assert solution.q.max(axis=1) == pytest.approx(values, abs=1e-8, rel=1e-10)
            assert partial_sums(world, solution.policy, 2**20) == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize("rewards", [(-2, -1, 0, 0, 0, 1), (0, 0, 0, 1), (-1, 0), (-1, 1)])
def test_undiscounted_random_worlds_agree_with_trying_every_policy(rewards):
    for seed in range(40):
        check_against_every_policy(random_world(seed, 1.0, rewards=rewards))


def check_against_every_policy(world):
    def long_run(allowed):
        policies = deterministic_policies(world, allowed)
        return np.array([partial_sums(world, policy, 2**22) for policy in policies])

    best = long_run(world.real).max(axis=0)
    for method in METHODS:
        solution = solve(world, method)
        finite = np.isfinite(solution.values)
        assert np.array_equal(unbounded_states(world), ~finite)
        assert (best[solution.values == np.inf] > 1e3).all()
        # A gamble between a loop that gains and one that loses has no value, whatever its mean.
        sure = finite & ~np.isnan(solution.q).any()
        assert solution.values[sure] == pytest.approx(best[sure], abs=1e-8)
    assert (
        np.abs(long_run(solution.best)[:, finite] - solution.values[finite]).max(initial=0) < 1e-8
    )


@each_method
def test_a_larger_random_world_agrees_with_a_linear_program(method):
    world = random_world(0, 0.95, n=450)
    assert solve(world, method).values == pytest.approx(linear_program(world), abs=1e-8)


@each_method
def test_a_discount_next_to_one_is_solved(method):
    gamma = 1 - 1e-7
    world = world_of([[[(1, 1, 1)]], [[(1, 2, 0)]], [[(1, 0, 0)]]], gamma)
    expected = 1 / ((1 - gamma) * (1 + gamma + gamma**2))
    assert solve(world, method).start_value == pytest.approx(expected, rel=1e-12)


@each_method
def test_rule_6_ties_do_not_keep_a_solver_going(method, tmp_path):
    world = grid(tmp_path, ["S...", "....", "....", "...G"], gamma=0.9, slip=0.2)
    solution = solve(world, method)
    assert solution.iterations < (10 if method == "policy-iteration" else 100)
    assert solution.best[0].tolist() == [False, True, True, False]


@each_method
def test_rule_7_waiting_for_ever_beats_a_grab_that_costs_more_later(method):
    solution = solve(case("wait-or-grab"), method)
    assert solution.values.tolist() == [0, -2]
    assert solution.best[0].tolist() == [True, False]


@each_method
def test_rule_7_no_choice_among_the_best_actions_circles(method):
    world = case("frozen-lake-undiscounted")
    solution = solve(world, method)
    for policy in deterministic_policies(world, solution.best):
        assert partial_sums(world, policy, 2**20) == pytest.approx(solution.values, abs=1e-8)


def test_rule_7_near_ties_on_a_large_lake_do_not_add_up_to_a_loss(tmp_path):
    cells = np.where(np.random.RandomState(0).random_sample((100, 100)) < 0.05, "H", ".")
    cells[:2, :2] = cells[-2:, -2:] = "."
    cells[0, 0], cells[-1, -1] = "S", "G"
    rewards = {"step_reward": 0, "tiles.H.reward": 0, "tiles.G.reward": 1}
    world = grid(tmp_path, ["".join(row) for row in cells], slip=0.2, **rewards)
    solution = solve(world)
    assert evaluate(world, solution.policy) == pytest.approx(solution.values, abs=1e-8)


@each_method
def test_rule_7_a_tiny_cost_is_not_taken_for_a_free_loop(method):
    world = world_of([[[(1, 1, -1e-18)], [(1, END, -100)]], [[(1, 0, -1e-18)]]])
    assert solve(world, method).start_value == -100


@each_method
@pytest.mark.parametrize("gamma", [0.5, 1.0])
def test_rule_10_a_machine_that_a_room_lacks_is_not_worth_zero(method, gamma):
    world = world_of([[[(1, 1, -4)]], [[(1, END, -6)], [(1, END, -2)], [(1, END, -2)]]], gamma)
    solution = solve(world, method)
    assert solution.q[0].tolist() == [-4 - 2 * gamma, -np.inf, -np.inf]
    assert solution.policy.tolist() == [[1, 0, 0], [0, 0.5, 0.5]]


@each_method
def test_rule_11_a_blocked_move_slips_like_any_other(method, tmp_path):
    solution = solve(grid(tmp_path, ["SG"], slip=0.2), method)
    north, _, east, west = solution.q[0]
    assert (north, east, west) == pytest.approx((-1 - 0.9 * 1.25, -1.25, -2.25))


def test_arrows_lead_to_a_goal_too_far_for_the_discount_to_show(tmp_path):
    world = grid(tmp_path, ["S" + "." * 99 + "G"], gamma=0.5)
    solution = solve(world)
    assert (solution.best == [False, False, True, False]).all()
    assert expected_score(world, solution.policy) == -100


def test_progress_rises_and_can_cancel():
    shares = []
    solve(case("frozen-lake"), "value-iteration", shares.append)
    assert shares == sorted(shares)
    assert shares[0] == 0 and 0.9 < shares[-1] <= 1

    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        solve(case("frozen-lake"), progress=cancel)


def test_a_misspelt_method_gets_a_suggestion():
    with pytest.raises(HatterError, match='Did you mean "value-iteration"'):
        solve(case("cliff"), "value_iteration")

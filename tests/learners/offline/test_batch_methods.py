import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from hatter_tui.errors import HatterError
from hatter_tui.learners.offline import tabular
from hatter_tui.learners.offline.features import feature_table
from hatter_tui.learners.offline.fit import KEPT_ITERATIONS, Status
from hatter_tui.learners.offline.fqi import fqi
from hatter_tui.learners.offline.lspi import lspi
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.levels.load import load_level
from tests.helpers import CASES
from tests.learners.offline.data import chosen, experience, greedy_value, level_from, random_play

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
both = pytest.mark.parametrize("method", [lspi, fqi])


def case(name):
    return load_level(CASES / "solved" / f"{name}.toml").world


def in_proportion(world):
    """Samples whose frequencies are the world's own probabilities."""
    counts = np.round(world.probability * 1200)
    return Samples.from_counts(world, counts, counts * world.reward)


def counted(world, steps):
    return Samples.from_steps(world, *steps[:4])


def test_samples_merge_like_steps():
    world = case("cliff")
    rows = [(5, 1, -1, 17), (0, 2, -1, 1), (5, 1, -3, 17), (5, 1, 2, world.end)]
    for copies in (1, 1000):  # sorted, and binned
        samples = counted(world, experience(rows * copies))
        assert np.array(samples).T.tolist() == [
            [0, 2, 1, copies, -copies],
            [5, 1, 17, 2 * copies, -4 * copies],
            [5, 1, world.end, copies, 2 * copies],
        ]


@pytest.mark.parametrize("row", [(37, 0, 0, 0), (0, 4, 0, 0), (0, 0, np.nan, 0), (0, 0, 0, -1)])
def test_samples_outside_the_world_are_refused(row):
    with pytest.raises(HatterError):
        counted(case("cliff"), experience([row]))


@both
@pytest.mark.parametrize("name", EXPECTED)
def test_perfect_data_gives_the_known_values(method, name):
    world = case(name)
    fit = method(world, in_proportion(world), {})
    values = np.where(fit.covered, fit.q, -np.inf).max(axis=1)
    for state, value in EXPECTED[name]["values"].items():
        if value is not None:
            assert values[world.state_names.index(state)] == pytest.approx(value, abs=1e-7)
    assert greedy_value(world, fit) == pytest.approx(EXPECTED[name]["start_value"], abs=1e-7)
    assert (fit.status, fit.coverage) == (Status.CONVERGED, 1)


@pytest.mark.parametrize(
    "name", ["cliff", "four-by-three", "frozen-lake-undiscounted", "two-rooms"]
)
def test_exact_fitted_q_and_tabular_lspi_agree_from_any_start(name):
    world = case(name)
    for seed, steps in enumerate([3, 10, 30, 100, 300, 1000]):
        samples = counted(world, random_play(world, steps, seed))
        start = np.random.default_rng(seed).normal(0, 100, world.real.shape)
        first, *others = (m(world, samples, {}, s) for m in (lspi, fqi) for s in (None, start))
        for other in others:
            np.testing.assert_allclose(other.q, first.q, rtol=1e-8, atol=1e-8)
            assert other.status == first.status


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_the_two_agree_on_any_data(gamma):
    world, compared = replace(case("cliff"), gamma=gamma), 0
    for seed in [*range(60), 813, 969, 1456]:  # the last three have loops that pay or cancel
        rng = np.random.default_rng(seed)
        state, action, after = rng.integers([[5], [3], [7]], size=(3, rng.integers(1, 25)))
        reward = rng.choice([0, 0, 0, -1, -1, 1.0], len(state))
        after[after == 6] = world.end
        samples = Samples.from_steps(world, state, action, reward, after)
        one, other = lspi(world, samples, {}), fqi(world, samples, {})
        assert one.status == other.status
        if one.status != Status.DIVERGING:
            compared += 1
            np.testing.assert_allclose(one.q, other.q, rtol=1e-6, atol=1e-6)
    assert compared > 30


@both
def test_a_head_start_leads_to_the_same_table(method, monkeypatch):
    world = case("frozen-lake-undiscounted")
    samples = counted(world, random_play(world, 2000, 1))
    plain = method(world, samples, {})
    monkeypatch.setattr(tabular, "MANY_PAIRS", 0)
    np.testing.assert_allclose(method(world, samples, {}).q, plain.q, atol=1e-8)


def test_lspi_solves_the_chain_walk_with_polynomials():
    world = case("chain")
    for seed in range(10):
        samples = counted(world, random_play(world, 1000, seed))
        fit = lspi(world, samples, {"features": "polynomial", "degree": 2})
        moves = [world.action_names[0][action] for action in chosen(world, fit).argmax(axis=1)]
        assert moves == ["right", "right", "left", "left"]
        assert fit.feature_names == ["1", "x", "x^2"]


def test_lstdq_is_the_textbook_sum_over_samples():
    world = case("frozen-lake")
    steps, settings = random_play(world, 3000, 0), {"features": "polynomial", "degree": 1}
    fit = lspi(world, counted(world, steps), settings)
    features, policy = feature_table(world, settings).values, fit.q.argmax(axis=1)
    a, b = np.zeros((12, 12)), np.zeros(12)
    for state, action, reward, after in zip(*steps[:4], strict=True):
        phi = np.kron(np.eye(4)[action], features[state])
        next_value = 0 if after == world.end else np.kron(np.eye(4)[policy[after]], features[after])
        a += np.outer(phi, phi - world.gamma * next_value)
        b += phi * reward
    assert fit.status == Status.CONVERGED
    np.testing.assert_allclose(fit.weights.T.ravel(), np.linalg.solve(a, b), atol=1e-9)


@both
@pytest.mark.parametrize(
    "features", [{"features": "polynomial", "degree": 12}, {"features": "rbf"}]
)
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_rich_features_match_the_table_at_any_scale(method, features, scale):
    world = case("chain")
    world = replace(world, coordinates=(world.coordinates + 1000) * scale)
    fit = method(world, in_proportion(world), {"regressor": "linear", **features})
    assert fit.q.max(axis=1) == pytest.approx([8.1, 9.1, 9.1, 8.1], abs=1e-5)


def test_too_many_features_are_refused():
    world = level_from(f"[grid]\nmap = {['S' + '.' * 38 + 'G'] * 40}").world
    with pytest.raises(HatterError, match=r"1,025 features.*Lower centres"):
        lspi(world, in_proportion(world), {"features": "rbf", "centres": 32})


@pytest.mark.parametrize("regressor", ["trees", KNeighborsRegressor(1)])
def test_other_regressors_solve_the_cliff(regressor):
    world = replace(case("cliff"), gamma=0.9)
    fit = fqi(world, in_proportion(world), {"regressor": regressor})
    assert fit.q[36].max() == pytest.approx(-(1 - 0.9**13) / 0.1)
    assert fit.status == Status.CONVERGED


def test_the_linear_regressor_is_scikit_learns():
    world = case("four-by-three")
    samples = counted(world, random_play(world, 3000, 0))
    ours = {"regressor": "linear", "features": "polynomial", "degree": 1, "iterations": 5}
    theirs = LinearRegression()
    np.testing.assert_allclose(
        fqi(world, samples, ours).q, fqi(world, samples, ours | {"regressor": theirs}).q, atol=1e-9
    )
    assert not hasattr(theirs, "coef_")


@both
def test_a_fit_uses_no_dynamics_and_changes_no_argument(method):
    world = case("four-by-three")
    samples, start = counted(world, random_play(world, 500, 0)), np.ones(world.real.shape)
    for array in (*samples, start):
        array.setflags(write=False)
    blind = replace(world, probability=None, next_state=None, reward=None)
    fit = method(blind, samples, {}, start, keep=True)
    assert np.array_equal(fit.q, method(world, samples, {}, start).q)


def test_kept_iterations_are_bounded_and_true():
    world = case("frozen-lake")
    fit = fqi(world, in_proportion(world), {}, keep=True)
    assert len(fit.history) <= KEPT_ITERATIONS + 1 < fit.iterations
    assert (fit.history[0].number, fit.history[-1].number) == (1, fit.iterations)
    short = fqi(world, in_proportion(world), {"iterations": fit.history[3].number})
    assert np.array_equal(short.q, fit.history[3].q)
    assert short.status == Status.LIMIT


@both
def test_rule_6_a_loop_that_pays_at_gamma_one_is_diverging(method):
    world = case("cliff")
    rows = [(0, 2, 2, 1), (1, 3, -1, 0), (1, 2, -1, world.end)]
    fit = method(world, counted(world, experience(rows)), {})
    assert fit.status == Status.DIVERGING
    assert np.isfinite(fit.q).all()


def test_rule_6_lspi_stops_among_ties():
    world = level_from("gamma = 1\n[grid]\nstep_reward = 0\nmap = ['S..', '..G']").world
    fit = lspi(world, in_proportion(world), {})
    assert fit.status == Status.CONVERGED
    assert chosen(world, fit).all()


def test_rule_6_lspi_says_that_it_cycled():
    world = load_level("diverging-fit").world
    fit = lspi(world, in_proportion(world), {"features": "polynomial", "degree": 1})
    assert fit.status == Status.CYCLED
    assert "cycled" in fit.note


@pytest.mark.parametrize("features", ["tabular", "polynomial", "rbf"])
def test_rule_6_lspi_survives_a_first_policy_that_never_ends(features):
    world = case("cliff")
    always_north = np.tile([1.0, 0, 0, 0], (world.n_states, 1))
    settings = {"features": features, "degree": 12, "centres": 12}
    fit = lspi(world, in_proportion(world), settings, always_north)
    assert greedy_value(world, fit) == pytest.approx(-13)

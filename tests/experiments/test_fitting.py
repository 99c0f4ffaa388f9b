import numpy as np
import pytest

from hatter_tui.errors import HatterError
from hatter_tui.experiments.fitting import fit
from hatter_tui.learners.offline.fit import Status
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.exact import solve
from tests.helpers import CASES
from tests.learners.offline.data import (
    EDGE,
    chosen,
    experience,
    greedy_value,
    level_from,
    random_play,
    walk,
)

CLIFF = load_level("cliff")
TABULAR = [("lspi", {}), ("fqi", {}), ("fqi", {"regressor": "trees"}), ("q-learning", {})]
LINEAR = [("lspi", {"features": "polynomial"}), ("fqi", {"regressor": "linear", "features": "rbf"})]
tabular_methods = pytest.mark.parametrize(("learner", "settings"), TABULAR)
all_methods = pytest.mark.parametrize(("learner", "settings"), TABULAR + LINEAR)


@all_methods
def test_rule_1_a_cut_is_not_an_ending(learner, settings):
    level = load_level(CASES / "solved" / "one-loop.toml")
    result = fit(level, random_play(level.world, 5, 0), learner, settings)
    assert result.q[0, 0] == pytest.approx(10)


@pytest.mark.parametrize(
    ("learner", "settings"), [*TABULAR, *LINEAR, ("q-learning", {"initial_q": 50})]
)
def test_rule_2_an_ending_is_worth_nothing(learner, settings):
    level = level_from("gamma = 0.9\n[grid]\nmap = 'S.G'")
    result = fit(level, walk(level.world, ["east", "east"]), learner, settings)
    assert result.q[result.covered] == pytest.approx([-1.9, -1])


@all_methods
def test_rule_5_one_walk_is_followed(learner, settings):
    result = fit(CLIFF, walk(CLIFF.world, EDGE), learner, settings)
    assert greedy_value(CLIFF.world, result) == pytest.approx(-13)
    assert result.coverage == 13 / 148


@tabular_methods
def test_rule_5_the_loops_and_falls_of_a_walk_are_left_out(learner, settings):
    moves = ["west", "east", "north", "east", "south", "north", "north", "south", *EDGE[1:]]
    result = fit(CLIFF, walk(CLIFF.world, moves), learner, settings)
    assert result.q[36, 0] == pytest.approx(-13)
    assert greedy_value(CLIFF.world, result) == pytest.approx(-13)


@tabular_methods
def test_rule_5_a_half_finished_walk_is_explained_and_followed(learner, settings):
    world = CLIFF.world
    result = fit(CLIFF, walk(world, ["east", "north", "west", "east", "east"]), learner, settings)
    assert result.status == Status.NO_ENDING
    assert result.pessimistic == -100 * world.max_steps
    assert f"{result.pessimistic:,.0f}" in result.note
    assert result.q[36, 0] == pytest.approx(result.pessimistic - 3, abs=1e-3)
    assert chosen(world, result)[[36, 24, 25]].nonzero()[1].tolist() == [0, 2, 2]


@tabular_methods
def test_rule_5_a_step_into_the_unknown_loses_to_a_known_way(learner, settings):
    rows = [*zip(*walk(CLIFF.world, EDGE)[:4], strict=True), (24, 0, -1, 12)]
    result = fit(CLIFF, experience(rows), learner, settings)
    assert greedy_value(CLIFF.world, result) == pytest.approx(-13)


@all_methods
@pytest.mark.parametrize(
    ("moves", "status"), [([], Status.NO_DATA), (["north", "south", "east"], Status.NO_ENDING)]
)
def test_rule_5_no_data_and_no_ending_are_explained(learner, settings, moves, status):
    result = fit(CLIFF, walk(CLIFF.world, moves), learner, settings)
    assert result.status == status
    assert np.isfinite(result.q).all()


@all_methods
def test_rule_10_only_real_machines_count(learner, settings):
    level = level_from("""gamma = 0.5
        [rooms.a.machines]
        on = [{ to = "b", reward = -1 }]
        stay = [{ reward = -9 }]
        [rooms.b.machines]
        only = [{ reward = -2 }]""")
    result = fit(
        level, experience([(0, 1, -9, 0), (0, 0, -1, 1), (1, 0, -2, 1)]), learner, settings
    )
    assert result.q[level.world.real] == pytest.approx([-3, -10.5, -4])
    assert result.coverage == 1
    assert not result.covered[1, 1]


@pytest.mark.parametrize("name", ["cliff", "chain", "frozen-lake", "frozen-lake-undiscounted"])
def test_replayed_q_learning_is_as_good_as_a_batch_fit(name):
    level = load_level(CASES / "solved" / f"{name}.toml")
    world = level.world
    steps = random_play(world, 20_000, 0)
    batch = fit(level, steps, "lspi")
    for data in (steps, Samples.from_steps(world, *steps[:4])):
        replayed = fit(level, data, "q-learning")
        np.testing.assert_allclose(replayed.q, batch.q, atol=0.1)
        assert greedy_value(world, replayed) == pytest.approx(greedy_value(world, batch), abs=0.05)


@tabular_methods
def test_rule_7_a_free_loop_beats_a_costly_ending(learner, settings):
    level = load_level(CASES / "solved" / "wait-or-grab.toml")
    result = fit(level, random_play(level.world, 50, 0), learner, settings)
    assert result.q[0].max() == pytest.approx(0, abs=1e-9)
    assert greedy_value(level.world, result) == 0


def test_a_given_step_size_stays_constant():
    level = load_level(CASES / "solved" / "one-loop.toml")
    result = fit(level, random_play(level.world, 1, 0), "q-learning", {"alpha": 0.5, "passes": 2})
    assert result.q[0, 0] == pytest.approx(0.5 + 0.5 * (1 + 0.9 * 0.5 - 0.5))
    assert (result.status, result.iterations) == (Status.LIMIT, 2)


@all_methods
def test_progress_can_cancel(learner, settings):
    def cancel(share):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        fit(CLIFF, walk(CLIFF.world, EDGE), learner, settings, progress=cancel)


@pytest.mark.parametrize(
    ("learner", "settings"),
    [("lspi", {"alpha": 0.1}), ("fqi", {"degree": 3}), ("lspi", {"epsilon": 0}), ("sarsa", {})],
)
def test_what_a_fit_cannot_use_is_an_error(learner, settings):
    with pytest.raises(HatterError, match=learner):
        fit(CLIFF, experience([]), learner, settings)


@pytest.mark.parametrize("steps", [100, 2000])
def test_rule_6_diverging_fit_diverges_and_says_so(steps):
    level = load_level("diverging-fit")
    for seed in range(15):
        data = random_play(level.world, steps, seed)
        result = fit(level, data, "fqi")
        assert result.status == Status.DIVERGING
        assert 1000 < result.q.max() < np.inf
        for cure in ({"degree": 2}, {"regressor": "exact"}, {"regressor": "trees"}):
            assert greedy_value(level.world, fit(level, data, "fqi", cure)) == pytest.approx(1.475)


def test_poor_features_settle_on_a_bad_policy_and_better_ones_on_the_best():
    level = load_level("poor-features")
    world, best = level.world, solve(level.world).start_value
    for seed in range(15):
        data = random_play(world, 5000, seed)
        poor = fit(level, data, "lspi")
        assert poor.status == Status.CONVERGED
        assert greedy_value(world, poor) == pytest.approx(best / 3, rel=0.1)
        for better in ({"degree": 4}, {"features": "rbf"}):
            assert greedy_value(world, fit(level, data, "lspi", better)) == pytest.approx(best)

"""Features, the semi-gradient rules, and those of the twelve rules that apply with features."""

import math

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.engine.run import Run
from hatter_tui.game.explain import explain
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.rewind import Timeline
from hatter_tui.jit import Compile
from hatter_tui.learners.features import active_at, as_matrix, is_dense, make_features
from hatter_tui.learners.registry import REGISTRY, learners_for, resolve
from hatter_tui.levels.load import load_level
from tests.helpers import CASES, MIXED, assert_same_run, level_of, run

PENDULUM = load_level("pendulum")
SHORT = level_of("max_steps = 9\n[pendulum]")  # with both falls and cuts
NEAR_THE_TOP = level_of("max_steps = 9\n[mountain-car]\nbetween = [0.45, 0.499]\nforce = 0.003")
EVERY = [each.name for each in learners_for(PENDULUM.world)]
ONLINE = [name for name in EVERY if not REGISTRY[name].fit]
KINDS = ["bins", "tiles", "rbf", "polynomial"]


def phi(points, level=PENDULUM, **settings):
    features = make_features(level.world, settings)
    matrix = as_matrix(features, active_at(features, np.array(points)))
    return matrix if is_dense(features) else matrix.toarray()


def game_of(level, learner, seed=0, **wishes):
    settings = {key: value for key, value in wishes.items() if key in REGISTRY[learner].settings}
    return Game(level, learner, settings, seed, Compile.NEVER)


def test_the_pendulums_bumps_are_the_papers():
    centres = [(theta, omega) for theta in (-math.pi / 4, 0, math.pi / 4) for omega in (-1, 0, 1)]
    expected = [1, *(math.exp(-(math.dist((0.3, -0.7), each) ** 2) / 2) for each in centres)]
    assert phi([(0.3, -0.7)], features="rbf", centres=3)[0] == pytest.approx(expected)


def test_tiles_are_shared_by_nearness_and_any_point_has_one_in_each_tiling():
    tile = math.pi / 8
    rows = phi([(0.01 + tile * n / 4, 0.1) for n in range(5)] + [(1e300, -1e300)], features="tiles")
    assert rows.shape[1] == 8 * 9 * 9
    assert rows.sum(axis=1).tolist() == [8] * 6
    assert (rows[:5] @ rows[0]).tolist() == [8, 6, 4, 2, 0]


def test_bins_and_polynomials():
    assert phi([(-1.5, -5), (-1.5, 5), (0.1, 0.1)], features="bins", bins=4).argmax(
        axis=1
    ).tolist() == [0, 3, 10]
    assert phi([(math.pi / 4, -1.5)], features="polynomial")[0] == pytest.approx(
        [1, 0.5, -0.25, 0.25, -0.125, 0.0625]
    )


def textbook(learner, steps, features, alpha, gamma=0.95):
    """The book's semi-gradient methods (sections 9.3, 10.1 and 12.7), over whole vectors."""
    x, after = (phi(steps.points[:, at], **features) for at in range(2))
    w, z, ended, begun = np.zeros((x.shape[1], 3)), 0.0, steps.reward < 0, 0
    for t, (a, r) in enumerate(zip(steps.action, steps.reward, strict=True)):
        gradient, next_q = np.outer(x[t], np.eye(3)[a]), after[t] @ w * (not ended[t])
        if learner == "mc":
            for k in range(t, begun - 1, -1) if ended[t] else ():
                w[:, steps.action[k]] += (
                    alpha * (-(gamma ** (t - k)) - x[k] @ w[:, steps.action[k]]) * x[k]
                )
        else:
            target = (
                next_q.max() if learner == "q-learning" else next_q[steps.action[(t + 1) % len(x)]]
            )
            target = next_q.mean() if learner == "expected-sarsa" else target
            z = np.maximum(gamma * 0.8 * z, gradient) if learner == "sarsa-lambda" else gradient
            w += alpha * (r + gamma * target - x[t] @ w[:, a]) * z
        if ended[t]:
            z, begun = 0.0, t + 1
    return w


@pytest.mark.parametrize(
    ("learner", "kind"),
    [*((name, "tiles") for name in ONLINE), ("sarsa", "polynomial"), ("mc", "polynomial")],
)
def test_an_update_is_the_books(learner, kind):
    steps = api.collect(PENDULUM, episodes=12)
    played = Run(
        PENDULUM.world,
        learner,
        {"features": kind, "alpha": 0.4, "epsilon": 1},
        compile=Compile.NEVER,
    )
    played.replay(steps)
    expected = textbook(learner, steps, {"features": kind}, 0.4 / (8 if kind == "tiles" else 6))
    assert expected.any()
    np.testing.assert_allclose(played.linear.weights, expected, atol=1e-12)


@pytest.mark.parametrize("learner", [name for name in ONLINE if name != "mc"])
def test_a_bin_for_each_state_is_the_table(learner):
    table, bins = (
        game_of(level_of(MIXED), learner, 4, alpha=0.3, features=f) for f in ("tabular", "bins")
    )
    assert table.drive(steps=400) == pytest.approx(bins.drive(steps=400))
    np.testing.assert_allclose(
        *(np.where(g.level.world.real, g.run.knowledge().q, 0) for g in (table, bins))
    )


@pytest.mark.parametrize("kind", KINDS)
def test_features_learn_a_finite_level(kind):
    game = game_of(load_level("chain-walk"), "q-learning", features=kind, alpha=0.2, epsilon=1)
    game.drive(steps=4000)
    assert game.run.knowledge().policy.argmax(axis=1).tolist() == [1, 1, 0, 0]


def test_smooth_features_for_all_leave_an_online_learner_its_table():
    level = load_level("poor-features")
    assert [resolve(REGISTRY[n], None, level.settings)["features"] for n in ("sarsa", "lspi")] == [
        "tabular",
        "polynomial",
    ]


@pytest.mark.parametrize("learner", ONLINE)
def test_rule_1_a_cut_is_not_an_ending(learner):
    game = game_of(load_level(CASES / "solved/one-loop.toml"), learner, alpha=0.1, features="tiles")
    game.drive(episodes=700)
    assert game.run.knowledge().q[0, 0] == pytest.approx(10, abs=0.02)


@pytest.mark.parametrize("learner", ["lspi", "fqi"])
def test_rule_1_nor_in_a_fit(learner):
    level = level_of("gamma = 0.9\nmax_steps = 3\n[mountain-car]")
    fit = api.fit(level, api.collect(level, 300), learner, features="polynomial", degree=0)
    assert fit.weights[0] == pytest.approx([-10] * 3, abs=0.01)


@pytest.mark.parametrize("learner", EVERY)
def test_rule_2_an_ending_is_worth_nothing(learner):
    level = level_of("[mountain-car]\nbetween = [-0.9, -0.9]\ngoal = -0.8999")
    game = game_of(level, learner, alpha=1, initial_q=50, features="tiles", epsilon=1)
    game.drive(episodes=40)
    assert game.run.weighted().at(np.array([(-0.9, 0)]))[0] == pytest.approx([-1] * 3, abs=0.05)


@pytest.mark.parametrize("learner", EVERY)
def test_rule_3_ties_break_at_random(learner):
    games = [game_of(PENDULUM, learner, seed, epsilon=0) for seed in range(12)]
    for game in games:
        game.drive(steps=1)
    assert {game.position.last_action for game in games} == {0, 1, 2}


@pytest.mark.parametrize("settings", [{"features": "bins"}, {"regressor": "trees"}], ids=str)
def test_rule_5_data_never_seen_is_not_worth_zero(settings):
    level = load_level("mountain-car")
    game = game_of(level, "sarsa")
    for _ in range(30):
        game.move("left")
    fit = api.fit(level, game.history.experience(), "fqi", **settings)
    assert (fit.status, fit.held.at(np.array([(0.4, 0.06)]))[0, 2]) == (
        "no ending",
        pytest.approx(-100),
    )


@pytest.mark.slow
def test_rule_6_divergence_is_named_and_never_nan(interpreted):
    level = level_of(
        "gamma = 0.99\n[rooms.a]\nat = [0]\nmachines.stay = [{ reward = 1 }]\n"
        'machines.go = [{ to = "b", reward = 1 }]\n'
        '[rooms.b]\nat = [1]\nmachines.back = [{ to = "a" }]'
    )
    game = game_of(
        level, "sarsa-lambda", alpha=1, features="rbf", traces="accumulating", **{"lambda": 1}
    )
    for _ in range(2):
        game.drive(steps=1500)
        assert game.run.knowledge().diverged
        assert "nan" not in " ".join(explain(level, game.run)[:4])
    flags = "--learner sarsa-lambda --alpha 1 --lambda 1 --traces accumulating --steps 3000"
    report = run("train", "mountain-car", *flags.split()).stdout
    assert ("diverged" in report, "nan" in report.lower()) == (True, False)


@pytest.mark.parametrize(
    ("learner", "settings"),
    [
        *((name, {}) for name in EVERY),
        ("sarsa", {"actor": "ucb"}),
        ("fqi", {"regressor": "trees"}),
    ],
)
def test_rule_9_one_seed_one_run_compiled_or_not_however_sliced_and_saved(
    learner, settings, tmp_path
):
    level = SHORT if REGISTRY[learner].fit else NEAR_THE_TOP
    settings = settings | ({"refit_every": 40} if REGISTRY[learner].fit else {})
    whole, sliced = (
        Game(level, learner, settings, 5, mode) for mode in (Compile.AT_ONCE, Compile.NEVER)
    )
    for steps in 1, 2, 30, 1, 66:
        sliced.drive(steps)
        sliced.run.knowledge(), sliced.run.probabilities(1)  # as the screen would
        api.save_game(sliced, tmp_path / "half.hatter")
        sliced = api.load_game(tmp_path / "half.hatter", compile=Compile.NEVER)
    whole.drive(100)
    assert_same_run(whole.run, sliced.run)
    assert whole.history.moves().tobytes() == sliced.history.moves().tobytes()


@pytest.mark.parametrize("learner", ONLINE)
def test_rule_10_only_real_machines_count(learner):
    game = game_of(level_of(MIXED), learner, features="rbf", initial_q=-50)
    game.drive(steps=300)
    assert not game.run.agent.visits[:-1][~game.level.world.real].any()


def test_rule_12_the_update_waits_for_the_action_really_taken():
    game = game_of(load_level("mountain-car"), "sarsa", alpha=1)
    game.run.linear.weights[:] = np.array([-10, -20, -30]) / 8
    game.run.linear.restore(game.run.agent.q)
    start = np.array([game.position.point])
    game.move("left")
    assert game.run.weighted().at(start)[0, 0] == -10
    game.move("right")
    assert game.run.weighted().at(start)[0, 0] == -31
    assert (
        "Q(s, left) ← -10 + 1 × (-1 + 1 × -30 + 10) = -31" in explain(game.level, game.run).numbers
    )


@pytest.mark.parametrize("learner", ["sarsa", "lspi"])
def test_rewind_is_exact_across_a_change_of_features(learner):
    game = game_of(SHORT, learner)
    timeline = Timeline(game)
    for action in 0, 1, 2:
        timeline.move(action)
    while game.steps < 40:
        timeline.advance(40 - game.steps, 99, 1.0)
    timeline.interrupt()
    game.run.configure({"features": "bins"})
    timeline.advance(5, 99, 1.0)
    timeline.go_to(25)
    straight = game_of(SHORT, learner)
    for action in 0, 1, 2:
        straight.move(action)
    straight.drive(22)
    assert_same_run(game.run, straight.run)


def test_other_features_and_an_edited_level_keep_what_was_learned():
    game = Game("mountain-car", compile=Compile.AT_ONCE)
    game.drive(steps=100_000)
    game.restart()
    before = game.run.knowledge().q
    game.change_level(level_of("[mountain-car]\nforce = 0.0011"))
    np.testing.assert_equal(game.run.knowledge().q, before)
    game.change_level(level_of("[mountain-car]\ngoal = 0.49\ntop_speed = 0.071"))
    assert game.drive(episodes=5).mean() > -200  # from nothing, over 500 steps each
    before = game.run.knowledge().q
    game.run.configure({"features": "bins", "bins": 48})
    assert np.nanmax(abs(game.run.knowledge().q - before)) < 0.01


def test_after_an_edit_old_samples_stand_in_until_their_pair_is_tried_again():
    game = Game(PENDULUM, compile=Compile.AT_ONCE)
    game.drive(steps=20_000)
    old = game.run.agent.memory.taken()[0]
    game.change_level(level_of("[pendulum]\ngravity = 9.7"))
    store = game.run.agent.memory
    np.testing.assert_equal(store.taken()[0], old)
    game.restart()
    assert game.drive(episodes=2).tolist() == [0, 0]  # it still never falls
    fresh = store.in_use() >= len(old)
    state, action = store.state[store.in_use()], store.action[store.in_use()]
    assert 0 < fresh.mean() < 1
    assert np.array_equal(store.kept[state, action] > 0, fresh)


def test_a_person_wins_the_pendulum_long_before_a_learner_would():
    game = game_of(PENDULUM, "sarsa")
    while not game.finished:
        lean = game.position.point[0] + 0.3 * game.position.point[1]
        game.move(1 + (lean > 0.15) - (lean < -0.15))
    assert (game.score(YOU).best, game.finished.ended, PENDULUM.stars_for(100)) == (100, False, 3)


def test_good_play_does_not_crowd_the_falls_out_of_the_samples():
    game = Game(PENDULUM, compile=Compile.AT_ONCE)
    game.drive(steps=200_000)
    points, ended = game.run.agent.memory.taken()
    assert len(points) < 5000
    assert ended.sum() >= 0.9 * game.falls["lspi"] > 10

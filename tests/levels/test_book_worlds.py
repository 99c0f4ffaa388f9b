"""The worlds of Sutton and Barto, against values that were worked out apart from this code."""

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.errors import HatterError
from tests.helpers import level_of, run_json


def test_the_gamblers_values_and_tied_stakes():
    best = api.solve("gambler")
    assert best.values[[24, 49, 74, 98]] == pytest.approx([0.16, 0.4, 0.64, 0.964333], abs=1e-6)
    assert (np.flatnonzero(best.best[50]) + 1).tolist() == [1, 49]
    assert (np.flatnonzero(best.best[63]) + 1).tolist() == [11, 14, 36]


def test_a_gambler_with_a_kind_coin_stakes_one_and_escapes_ruin():
    best = api.solve(level_of("[gambler]\nheads = 0.6\ngoal = 10\ncoins = 3"))
    assert best.best[:, 0].all()
    assert best.start_value == pytest.approx((1 - (2 / 3) ** 3) / (1 - (2 / 3) ** 10))


def test_the_car_rentals_values():
    best = api.solve("car-rental")
    values = dict(zip(best.level.world.state_names, best.values, strict=True))
    found = [values[name] for name in ("0,0", "10,10", "20,20")]
    assert found == pytest.approx([421.414063, 574.948324, 636.989607], abs=1e-5)
    assert best.level.world.action_names[2] == ("-2", "-1", "0")  # only cars that are there move


def test_blackjacks_value_and_the_books_policy():
    best = api.solve("blackjack")
    assert best.start_value == pytest.approx(-0.046556, abs=1e-6)
    hits = np.reshape(best.best[:, 1], (10, 10, 2))  # by sum, the dealer's card and a usable ace
    assert (12 + hits.sum(axis=0).T).tolist() == [
        [17, 13, 13, 12, 12, 12, 17, 17, 17, 17],
        [19, 18, 18, 18, 18, 18, 18, 18, 19, 19],
    ]


@pytest.mark.parametrize(
    ("table", "value"),
    [
        ('map = "S.....G"\nnoise = 0', -3),  # 1 + 2 + 3 cells
        ('map = "S.....G"\nnoise = 0\ntop_speed = 1', -6),
        ('map = "SG"\nnoise = 0.25', -4 / 3),  # it tries until it starts
        # Two tries to start. Then it finishes at once if it speeds up, and a step later if not.
        ('map = "S..G"\nnoise = 0.5', -3.5),
        ('map = ["G", ".", "S"]\nnoise = 0', -2),
    ],
)
def test_a_tiny_track_by_hand(table, value):
    assert api.solve(level_of(f"[racetrack]\n{table}")).start_value == pytest.approx(value)


def test_speed_carries_over_and_a_crash_goes_back_to_the_start():
    game = api.Game(level_of('[racetrack]\nmap = ["###G", "S..."]\nnoise = 0'))
    names = []
    for move in "right", "coast", "right":
        game.move(move)
        names.append(game.level.world.state_names[game.position.state])
    assert names == ["r1c1^0>1", "r1c2^0>1", "r1c0^0>0"]
    assert (game.position.episode_return, game.finished) == (-3, None)


@pytest.mark.parametrize(
    ("learner", "reward", "share"),
    [
        ("q-learning:epsilon=0", 1.03, 0.36),
        ("q-learning:epsilon=0.01", 1.31, 0.58),
        ("q-learning:epsilon=0.1", 1.37, 0.80),
        ("q-learning:epsilon=0:initial_q=5:alpha=0.1", 1.51, 0.86),
        ("q-learning:actor=ucb:c=2", 1.49, 0.85),
    ],
)
def test_the_testbed_over_its_last_hundred_steps(learner, reward, share):
    """The figures are of 20,000 seeds. These must be within three standard errors of them."""
    [found] = api.compare("testbed", learner, measure=["reward", "best-action"], runs=600)
    for curve, known in zip(found.curves.values(), (reward, share), strict=True):
        assert curve.lately.mean == pytest.approx(known, abs=0.005 + 1.5 * curve.lately.margin)


def test_each_seed_of_the_testbed_has_means_of_its_own():
    world = api.load_level("testbed").world
    means = np.array([world.at(seed, 0).reward for seed in range(400)])
    assert (means.mean(), means.std()) == pytest.approx((0, 1), abs=0.05)
    assert (api.Game("testbed", seed=7).level.world.reward == means[7]).all()


def test_on_the_long_walk_four_steps_ahead_is_best():
    assert api.evaluate("long-walk") == pytest.approx(np.arange(-9, 10) / 10)
    flags = ["--alpha", "0.2,0.4,0.6,0.8", "--episodes", 10, "--runs", 100, "--against", "alpha"]
    sweep = run_json("evaluate", "long-walk", "--method", "n-step-td:n=1,4,32", *flags)["sweep"]
    one, four, many = (line["mean"] for line in sweep["lines"])
    assert (min(one), min(four)) == pytest.approx((0.35, 0.26), abs=0.015)
    assert four[1] == min(four) < min(many)


@pytest.mark.parametrize(("level", "kappa"), [("blocking-maze", 1e-4), ("shortcut-maze", 1e-3)])
def test_dyna_q_plus_ends_well_ahead_in_a_maze_that_changes(level, kappa):
    plain, plus = api.compare(level, "dyna-q", kappa=[0, kappa], runs=20)
    assert plus.curve.mean[-1] > 1.2 * plain.curve.mean[-1]


def test_planning_shortens_the_third_episode_of_the_dyna_maze():
    found = api.compare("dyna-maze", "dyna-q", planning=[0, 5, 50], alpha=0.1, episodes=3, runs=300)
    assert [each.curve.mean[2] for each in found] == pytest.approx([510, 63, 17.5], rel=0.15)


def test_q_learning_is_lured_left_and_double_q_is_not():
    learners = ["q-learning", "double-q"]
    found = api.compare("maximization-bias", learners, alpha=0.1, episodes=300, runs=1500)
    single, double = (1 - each.curve.mean for each in found)
    assert (single[15:20].mean(), single[-10:].mean()) == pytest.approx((0.94, 0.12), abs=0.03)
    assert double.max() < 0.6
    assert double[-10:].mean() == pytest.approx(0.06, abs=0.02)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[gambler]\nheads = 1.5", ":2: heads must be"),
        ("[gambler]\ngoal = 10\ncoins = 10", ":3: coins must be fewer than the goal of 10"),
        ("[gambler]\ngaol = 10", 'Did you mean "goal"'),
        ("[car-rental]\nrents = [3]", "two numbers from 0 to 100"),
        ('[racetrack]\nmap = "G..S"', "No car can reach the finish"),
        ('[racetrack]\nmap = "S.x.G"', 'A track has no tile "X"'),
        ('look = "graph"\n[blackjack]', "look is for rooms"),
        ('measure = "step"\n[long-walk]', "measure must be"),
    ],
)
def test_a_mistake_in_a_table_is_named(text, words):
    with pytest.raises(HatterError, match=words):
        level_of(text)

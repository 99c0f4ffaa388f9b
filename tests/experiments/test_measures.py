import csv

import numpy as np
import pytest

from hatter_tui import api
from tests.helpers import level_of, run, run_json

# Every episode is the same two steps, which pay 1 and 3.
TWO_STEPS = """gamma = 0.5
[rooms.a.machines]
go = [{ to = "b", reward = 1 }]
[rooms.b.machines]
go = [{ ends = true, reward = 3 }]
"""


@pytest.mark.parametrize(
    ("measure", "by_episode", "by_step"),
    [
        ("return", [4, 4], [np.nan, 4, 4, 4]),
        ("steps", [2, 2], [np.nan, 2, 2, 2]),
        ("reward", [2, 2], [1, 3, 1, 3]),
        ("cumulative-reward", [4, 8], [1, 4, 5, 8]),
        ("episodes", [1, 2], [0, 1, 1, 2]),
        ("best-action", [1, 1], [1, 1, 1, 1]),
        ("greedy-value", [2.5, 2.5], [2.5] * 4),
        ("error", [1.5 / 2**0.5, 0], [1.5, 1.5 / 2**0.5, 0, 0]),  # Q* is 2.5 and 3
    ],
)
def test_each_measure_by_hand(measure, by_episode, by_step):
    for length, known in ({"episodes": 2}, by_episode), ({"steps": 4}, by_step):
        level = level_of(TWO_STEPS)
        [found] = api.compare(level, "q-learning", measure=measure, alpha=1, runs=2, **length)
        assert found.curve.x.tolist() == list(range(1, len(known) + 1))
        np.testing.assert_allclose(found.curve.mean, known)


def test_random_play_takes_the_best_of_four_a_quarter_of_the_time():
    level = level_of("[testbed]\narms = 4")
    [found] = api.compare(level, "q-learning", measure="best-action", epsilon=1, runs=20)
    assert found.curve.overall.mean == pytest.approx(0.25, abs=0.01)


def test_measuring_does_not_change_a_run():
    plain, measured = (
        api.compare("cliff", "sarsa", episodes=60, runs=2, measure=measure)[0].whole.mean
        for measure in ("return", ["error", "best-action", "greedy-value"])
    )
    assert plain.tolist() == measured.tolist()


def test_a_long_curve_has_fewer_points_and_the_same_total():
    measures = ["reward", "cumulative-reward"]
    [found] = api.compare("cliff", "sarsa", steps=40_000, measure=measures, runs=1)
    assert found.curve.x.tolist() == list(range(4, 40_001, 4))
    assert 4 * found.curve.mean.sum() == found.curves["cumulative-reward"].mean[-1]


def test_the_level_names_the_measure_of_the_json_and_the_csv(tmp_path):
    flags = ["--steps", 50, "--runs", 3, "--csv", tmp_path / "out.csv"]
    report = run_json("compare", "testbed", "q-learning", *flags)
    curve = report["learners"][0]["curve"]
    assert (report["measure"], curve["x"], len(curve["margin"])) == ("reward", [*range(1, 51)], 50)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [float(row["mean_reward"]) for row in rows] == pytest.approx(curve["mean"])


def test_a_sweep_has_a_point_for_each_value():
    flags = ["--alpha", "0.5,0.1", "--episodes", 20, "--runs", 2, "--against", "alpha"]
    report = run_json("compare", "cliff", "sarsa", *flags)
    [line], means = report["sweep"]["lines"], [e["overall"]["mean"] for e in report["learners"]]
    assert (line["x"], line["mean"]) == ([0.1, 0.5], pytest.approx(means[::-1]))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("cliff sarsa --measure rewrd", 'Did you mean "reward"'),
        ("pendulum sarsa --measure error", "The measure error"),
        ("cliff sarsa --steps 5 --episodes 5", "not both"),
        ("cliff sarsa --against alpha", "alpha"),
        ("testbed sarsa:epsilon=0,1 mc:actor=ucb --against epsilon", "has none"),
        ("cliff sarsa --episodes 5 --first 5", "must be fewer"),
    ],
)
def test_mistakes(arguments, words):
    result = run("compare", *arguments.split())
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr

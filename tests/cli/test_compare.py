import csv

import numpy as np
import pytest

from tests.helpers import run, run_json

SHORT = "--episodes", 4, "--runs", 3


def test_settings_sweep_and_flags_go_where_they_apply():
    specs = "sarsa", "n-step-sarsa:alpha=0.1,0.5:epsilon=0.2", "mc:alpha=1/n,epsilon=0.3"
    report = run_json("compare", "casino", *specs, "--n", "1,2", *SHORT)
    assert [each["label"] for each in report["learners"]] == [
        "sarsa",
        *(f"n-step-sarsa n={n} alpha={a} epsilon=0.2" for n in (1, 2) for a in (0.1, 0.5)),
        "mc alpha=1/n epsilon=0.3",
    ]
    assert report["learners"][4]["settings"]["n"] == 2


def test_the_bands_are_95_percent_intervals_of_the_trained_runs(tmp_path):
    returns = np.array([each["returns"] for each in run_json("train", "casino", *SHORT)["runs"]])
    result = run("compare", "casino", "q-learning", *SHORT, "--csv", tmp_path / "curves.csv")
    with (tmp_path / "curves.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    margin = 4.302653 * returns.std(axis=0, ddof=1) / np.sqrt(3)  # Student's t, 2 degrees
    assert [float(row["mean_return"]) for row in rows] == pytest.approx(returns.mean(axis=0))
    assert [float(row["high"]) for row in rows] == pytest.approx(returns.mean(axis=0) + margin)
    assert f"{returns.mean():.2f} ±" in result.stdout
    assert "Greedy" in result.stdout


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml")])
def test_pictures(tmp_path, name, start):
    run("compare", "casino", "sarsa", *SHORT, "--plot", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sarsa --planning 3", "None of these learners uses planning"),
        ("sarsa:planning=3", "sarsa does not use planning"),
        ("sarsa:alpha=1:alpha=0", "twice"),
        ("sarsa --plot a.gif", "must end in .png"),
    ],
)
def test_mistakes_get_a_message(arguments, message):
    result = run("compare", "cliff", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr

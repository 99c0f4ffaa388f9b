import pytest

from hatter_tui.experiments.experience_csv import write_experience
from hatter_tui.levels.load import load_level
from tests.helpers import run, run_json
from tests.learners.offline.data import EDGE, random_play, walk


@pytest.fixture
def edge(tmp_path):
    cliff = load_level("cliff")
    write_experience(tmp_path / "edge.csv", cliff, [walk(cliff.world, EDGE)])
    return tmp_path / "edge.csv"


@pytest.mark.parametrize("learner", ["lspi", "fqi", "q-learning"])
def test_one_walk_is_reported_with_untried_pairs_as_null(edge, learner):
    report = run_json("fit", "cliff", edge, "--learner", learner)
    untried = {"south": None, "east": None, "west": None}
    assert report["q"]["r3c0"] == {"north": pytest.approx(-13), **untried}
    assert report["policy"]["r3c0"] == ["north"]
    assert report["policy"]["r0c0"] == ["north", "south", "east", "west"]
    assert report["greedy_value"] == pytest.approx(-13)
    assert (report["coverage"], report["status"]) == (13 / 148, "converged")


def test_gamma_can_be_given(edge):
    report = run_json("fit", "cliff", edge, "--gamma", 0.5)
    assert report["q"]["r3c0"]["north"] == pytest.approx(-2 * (1 - 0.5**13))


def test_people_see_the_walk_and_the_coverage(edge):
    text = run("fit", "cliff", edge).stdout
    assert "13 of 148 pairs" in text
    assert text.count("→") == 11


def test_a_diverging_fit_says_so_and_shows_its_weights(tmp_path):
    level, path = load_level("diverging-fit"), tmp_path / "steps.csv"
    write_experience(path, level, [random_play(level.world, 500, 0)])
    report = run_json("fit", "diverging-fit", path, "--learner", "fqi")
    assert report["status"] == "diverging"
    assert report["weights"]["x"][0] > 1000
    assert "Diverging" in run("fit", "diverging-fit", path, "--learner", "fqi").stdout


def test_a_file_with_no_steps_is_explained(edge):
    edge.write_text("state,action,reward,next_state,ended\n")
    assert "no data" in run("fit", "cliff", edge).stdout
    assert run_json("fit", "cliff", edge)["coverage"] == 0


def test_bad_input_exits_with_its_cause(edge):
    for arguments, cause in [
        (["casino", edge], 'edge.csv:2: the level has no state "r3c0"'),
        (["cliff", edge.with_name("gone.csv")], "Cannot read"),
        (["cliff", edge, "--alpha", 0.5], "lspi does not use alpha"),
    ]:
        result = run("fit", *arguments)
        assert result.exit_code == 2
        assert cause in result.stderr

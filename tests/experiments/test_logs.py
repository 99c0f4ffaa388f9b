import numpy as np
import pytest

from hatter_tui import api
from tests.helpers import CASES, run, run_json

LOG = CASES / "brought/log.csv"


@pytest.fixture
def log(tmp_path):
    def write(text):
        (tmp_path / "log.csv").write_text(text, "utf-8")
        return tmp_path / "log.csv"

    return write


def test_a_log_needs_no_level():
    report = run_json("fit", LOG, "--gamma", 0.9)
    assert report["values"] == pytest.approx({"1": 45, "2": 50})
    assert "greedy_value" not in report
    said = run("fit", LOG, "--gamma", 0.9).stdout
    assert "45.00" in said
    assert "true" not in said
    found = api.fit(LOG, gamma=0.9)
    assert (found.state_names, found.action_names) == (["1", "2"], ("1", "2"))
    assert found.q == pytest.approx(np.array([[45, 41.5], [50, 40.5]]))


@pytest.mark.parametrize(
    ("header", "flags", "value"),
    [
        ("obs,act,rew,next_obs,done", "True", 2),
        ("State,Action,Reward,Next State,terminated,truncated", "1,1", 2),
        ("S,A,R,S',terminated,truncated", "0,1", 4),
        ("s,a,r,sp,done,truncated", "1,1", 4),
        ("s,a,r,sp", "", 4),
    ],
)
def test_only_an_ending_stops_the_sum(log, header, flags, value):
    found = api.fit(log(f"{header}\nhall,wait,2,hall,{flags}\n"), gamma=0.5)
    assert found.values == pytest.approx([value])


def test_with_no_column_for_it_a_state_that_is_never_left_is_an_ending(log):
    found = api.fit(log("s,a,r,sp\n10,0,-1,9.0\n9.000e+00,0,-1,3\n"), gamma=1)
    assert (found.state_names, found.values.tolist()) == (["9", "10"], [-1, -2])
    assert 'an ending, worth 0: "3"' in found.note


def test_names_stay_as_they_are_typed(log):
    found = api.fit(log("s,a,r,sp\n007,Go,1,7\n7,go,1,007\n"))
    assert (found.state_names, found.action_names) == (["007", "7"], ("Go", "go"))
    assert '"Go" and "go" look alike' in found.note


def test_with_a_level_the_level_says_where_episodes_end(log):
    path = log("s,a,r,sp\nr2c10,east,-1,r2c11\nr2c11,south,-1,r3c11\n")
    assert run_json("fit", "cliff", path)["q"]["r2c10"]["east"] == pytest.approx(-2)
    assert api.fit("cliff", path, gamma=0.5).q[34, 2] == pytest.approx(-1.5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("s,a,r\n1,1,1", 'no column "next_state"'),
        ("s,a,r,sp\n", "no steps"),
        ("s,a,r,sp,done\n1,1,1,,0", ":2: next_state is blank"),
        ("s,a,r,sp,done\n1,1,1,1,maybe", ":2: done must be true or false"),
        ("s,a,r,sp\n" + "".join(f"1,{n},0,1\n" for n in range(65)), "64 different actions"),
    ],
    ids=range(5),
)
def test_a_wrong_log_is_refused_with_the_cause(log, text, words):
    result = run("fit", log(text))
    assert result.exit_code == 2
    assert words in result.stderr

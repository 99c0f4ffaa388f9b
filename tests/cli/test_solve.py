import json

import pytest
from click.testing import CliRunner

from hatter_tui.cli.level_reports import describe_policy
from hatter_tui.cli.main import hatter
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.exact import METHODS
from tests.helpers import CASES, run, run_json

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def case(name):
    return CASES / "solved" / f"{name}.toml"


@pytest.mark.parametrize("name", EXPECTED)
def test_json_has_the_known_values(name):
    report = run_json("solve", case(name))
    assert report["start_value"] == pytest.approx(EXPECTED[name]["start_value"], abs=1e-7)
    for state, value in EXPECTED[name]["values"].items():
        assert report["values"][state] == pytest.approx(value, abs=1e-7)
        for action in report["policy"][state]:
            assert report["q"][state][action] == pytest.approx(value, abs=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_lists_ties(method):
    report = run_json("solve", case("cliff"), "--method", method)
    assert report["method"] == method
    assert report["policy"]["r0c0"] == ["south", "east"]
    assert report["q"]["r3c0"] == {"north": -13, "south": -14, "east": -113, "west": -14}


def test_gamma_can_be_given():
    assert run_json("solve", case("one-loop"), "--gamma", 0.5)["start_value"] == 2


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--gamma", 1], "not finite"), (["--method", "async"], '"async-dp"')]
)
def test_a_mistake_is_named(flags, cause):
    result = run("solve", case("one-loop"), *flags)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_policy_and_values_are_drawn_on_the_map():
    lines = [line.split() for line in run("solve", case("cliff")).stdout.splitlines()]
    assert ["↓→"] * 11 + ["↓"] in lines
    assert ["S↑", *"CCCCCCCCCCG"] in lines
    assert ["-13", *"CCCCCCCCCCG"] in lines


def test_a_terminal_without_arrows_gets_ascii():
    narrow = CliRunner(charset="latin-1").invoke(hatter, ["solve", str(case("pocket"))]).stdout
    assert narrow == run("--ascii", "solve", case("pocket")).stdout
    assert narrow.isascii()
    assert " S>  >  v###" in narrow


def test_a_map_is_drawn_again_after_each_pickup():
    lines = run("solve", case("key-and-door")).stdout.splitlines()
    titles = [line.removeprefix("Policy, holding ") for line in lines if "Policy" in line]
    assert (titles[0], titles[-1]) == ("nothing", "k+T")


def test_a_large_map_is_cut_to_the_part_around_the_start(tmp_path):
    path = tmp_path / "large.txt"
    path.write_text("\n".join(["#" * 200] * 99 + ["#" * 197 + "G.S"]))
    lines = run("solve", path).stdout.splitlines()
    assert "Policy (rows 40 to 99, columns 120 to 199)" in lines
    assert "█" * 77 + "G←S" in lines
    assert max(map(len, lines)) <= 80


def test_rooms_are_listed_with_or_without_values():
    assert "hall    25.84  spades" in run("solve", case("two-rooms")).stdout
    level = load_level(str(case("two-rooms")))
    assert "hall    hearts or spades" in describe_policy(level, level.world.real, None)

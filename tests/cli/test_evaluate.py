import json

import pytest

from hatter_tui.game.game import Game
from hatter_tui.game.saves.writing import save_game
from hatter_tui.levels.load import load_level
from tests.helpers import CASES, PERFECT_WALK, run, run_json, walk

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
GRIDWORLD = CASES / "solved/gridworld.toml"


@pytest.mark.parametrize("case", EXPECTED)
def test_the_optimal_policy_earns_the_known_values(case):
    report = run_json("evaluate", CASES / f"solved/{case}.toml", "--policy", "optimal")
    wanted = EXPECTED[case]["values"]
    assert {state: report["values"][state] for state in wanted} == pytest.approx(wanted, abs=1e-6)
    assert report["start_value"] == pytest.approx(EXPECTED[case]["start_value"], abs=1e-6)


@pytest.mark.parametrize(
    ("flags", "error"),
    [("--method exact", 1e-6), *((f"--method {m} --episodes 3000", 0.3) for m in ("mc", "td0"))],
)
def test_the_random_policy_on_the_gridworld(flags, error):
    report = run_json("evaluate", GRIDWORLD, "--policy", "random", *flags.split())
    assert report["values"] == pytest.approx(
        EXPECTED["gridworld"]["random_policy_values"], abs=error
    )


def test_a_saves_learner_and_its_person_have_policies_of_their_own(tmp_path):
    game, path = Game(load_level("cliff")), tmp_path / "walk.hatter"
    walk(game, ["west", *PERFECT_WALK, *PERFECT_WALK])
    save_game(game, path)
    # One move in three from the start was a bump, which costs half a step on average.
    mine = run_json("evaluate", "cliff", "--policy", path, "--mine")
    assert mine["start_value"] == pytest.approx(-13.5)
    game.drive(episodes=1000)
    save_game(game, path)
    assert run_json("evaluate", "cliff", "--policy", path)["start_value"] == -13
    assert "other states" in run("evaluate", "casino", "--policy", path).stderr


def test_two_errors_share_one_chart():
    flags = ["--method", "mc", "--method", "td0", "--episodes", "5", "--runs", "3"]
    text = run("evaluate", "random-walk", *flags).stdout
    assert all(words in text for words in ("* mc", "o td0", "Bias", "Deviation"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--alpha 0.1", "does not use alpha"), ("--method td", '"td0"'), ("--policy best", "a save")],
)
def test_mistakes_get_a_message(flags, message):
    result = run("evaluate", "cliff", *flags.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_collected_experience_can_be_fitted(tmp_path):
    run("collect", "cliff", "--steps", 26, "--policy", "optimal", "-o", tmp_path / "steps.csv")
    lines = (tmp_path / "steps.csv").read_text().splitlines()
    assert (lines[0], len(lines)) == ("state,action,reward,next_state,ended", 27)
    assert (
        run_json("fit", "cliff", tmp_path / "steps.csv", "--learner", "lspi")["greedy_value"] == -13
    )


def test_collecting_never_replaces_a_level(tmp_path):
    level = tmp_path / "mine.toml"
    level.write_text('[grid]\nmap = "S.G"')
    assert run("collect", level, "--steps", 3, "-o", level).exit_code == 2
    assert level.read_text() == '[grid]\nmap = "S.G"'

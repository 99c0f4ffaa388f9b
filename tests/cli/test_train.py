import csv

import pytest

from hatter_tui import api
from tests.helpers import CASES, run, run_json


def test_json_has_the_contract():
    report = run_json(
        "train",
        "cliff",
        "--learner",
        "sarsa",
        "--steps",
        30,
        "--alpha",
        0.5,
        "--runs",
        2,
        "--seed",
        4,
    )
    assert report["settings"] == {
        "actor": "epsilon-greedy",
        "epsilon": 0.1,
        "alpha": 0.5,
        "initial_q": 0,
        "features": "tabular",
        "gamma": 1,
    }
    assert [(each["seed"], each["steps"]) for each in report["runs"]] == [(4, 30), (5, 30)]
    assert report["runs"][0]["q"]["r0c11"] == dict.fromkeys(["north", "south", "east", "west"])
    alone = run_json(
        "train", "cliff", "--learner", "sarsa", "--steps", 30, "--alpha", 0.5, "--seed", 5
    )
    assert alone["runs"] == report["runs"][1:]


def test_people_get_a_curve_and_the_policy_on_the_map():
    text = run("train", "cliff", "--episodes", 1000).stdout
    assert "Return per episode" in text
    assert "  →" * 11 + "  ↓" in text
    assert run("--ascii", "train", "cliff", "--episodes", 30).stdout.isascii()


def test_training_a_save_goes_on_as_if_never_stopped(tmp_path):
    path = tmp_path / "run.hatter"
    straight = run_json("train", "cliff", "--learner", "sarsa", "--steps", 900)["runs"][0]
    first = run_json("train", "cliff", "--learner", "sarsa", "--steps", 555, "--save", path)
    second = run_json("train", path, "--steps", 345)["runs"][0]
    assert first["runs"][0]["returns"] + second["returns"] == straight["returns"]
    assert second["q"] == straight["q"]


def test_csv_has_every_return(tmp_path):
    report = run_json("train", "casino", "--episodes", 3, "--runs", 2, "--csv", tmp_path / "r.csv")
    with (tmp_path / "r.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    assert [float(row["return"]) for row in rows] == [
        r for e in report["runs"] for r in e["returns"]
    ]
    assert (rows[-1]["seed"], rows[-1]["episode"]) == ("1", "3")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cliff", "Give one of --episodes"),
        ("cliff --episodes 1 --steps 1", "Give one of --episodes"),
        ("clif --steps 1", 'Did you mean "cliff"'),
        ("cliff --steps 1 --learner sarza", 'Did you mean "sarsa"'),
        ("cliff --steps 1 --alpha 2", "alpha must be"),
        ("cliff --steps 1 --n 2", "does not use n"),
        ("cliff --steps 1 --gamma nan", "gamma must be"),
        ("casino --steps 1 --gamma 1", "gamma"),
        ("cliff --steps 1 --runs 2 --save x.hatter", "one run"),
        ("nothing.hatter --steps 1", "Cannot open nothing.hatter"),
    ],
)
def test_mistakes_get_a_message(arguments, message):
    result = run("train", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_name_stays_text():
    assert (
        "a [/] b [bold] é 茶" in run("train", CASES / "solved/brackets.toml", "--steps", 9).stdout
    )


def test_learners_are_listed_with_their_kind_and_settings():
    learners = {each["name"]: each for each in run_json("learners")["learners"]}
    assert "off-policy" in learners["q-learning"]["kind"]
    assert learners["dyna-q"]["settings"]["planning"] == 10
    assert "--lambda" in run("learners", "sarsa-lambda").stdout


def test_training_replaces_training_but_not_a_game_played_by_hand(tmp_path):
    path, game = tmp_path / "mine.hatter", api.Game("cliff")
    for _ in range(2):
        assert run("train", "casino", "--steps", 3, "--save", path).exit_code == 0
    game.move("north")
    api.save_game(game, path)
    assert "played by hand" in run("train", "casino", "--steps", 3, "--save", path).stderr
    assert run("train", path, "--steps", 3, "--save", path).exit_code == 0
    assert api.load_game(path).steps == 4

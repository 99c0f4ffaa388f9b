import os
import subprocess
import sys
import time

import pytest

from hatter_tui import api, files
from hatter_tui.game.saves.autosaver import Autosaver
from tests.helpers import run, run_json

SHORT = "cliff", "sarsa", "--episodes", 2, "--runs", 2
OUTPUTS = {
    "collect": ("collect", "cliff", "--steps", 5, "-o", "out.csv"),
    "train": ("train", "cliff", "--steps", 5, "--csv", "out.csv"),
    "compare": ("compare", *SHORT, "--csv", "out.csv"),
    "save": ("train", "cliff", "--steps", 5, "--save", "out.hatter"),
    **{kind: ("compare", *SHORT, "--plot", f"out.{kind}") for kind in ("png", "svg", "pdf")},
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", OUTPUTS.values(), ids=OUTPUTS)
def test_an_output_replaces_only_its_own_kind_unless_forced(command, tmp_path):
    (path := tmp_path / command[-1]).write_text("S..G")
    refused = run(*command)
    assert (refused.exit_code, path.read_text()) == (2, "S..G")
    assert "--force" in refused.stderr
    assert run(*command, "--force").exit_code == run(*command).exit_code == 0


def test_one_commands_table_is_not_anothers(tmp_path):
    run(*OUTPUTS["collect"])
    assert run(*OUTPUTS["train"]).exit_code == 2
    assert len(api.read_experience("out.csv", "cliff").state) == 5


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_two_outputs_cannot_share_a_file(tmp_path, force):
    result = run("train", "cliff", "--steps", 5, "--save", "x", "--csv", "./x", *force)
    assert result.exit_code == 2
    assert not (tmp_path / "x").exists()


def test_a_killed_writers_draft_is_cleared_away_but_not_a_slow_ones(tmp_path):
    (stale := tmp_path / ".0123456789ab.tmp").write_text("half")
    with files.replacing(tmp_path / "slow.csv") as stream:
        for draft in tmp_path.glob(".*.tmp"):
            os.utime(draft, (time.time() - 60,) * 2)
        run(*OUTPUTS["collect"])
        stream.write(b"done")
    assert not stale.exists()
    assert (tmp_path / "slow.csv").read_text() == "done"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color_is_heeded_on_a_terminal(no_color):
    screen, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "hatter_tui", "compare", *map(str, SHORT)]
    with subprocess.Popen(command, stdout=terminal, env={**os.environ, "NO_COLOR": no_color}):
        shown = b""
        while b"Return includes" not in shown:
            shown += os.read(screen, 65536)
    os.close(screen), os.close(terminal)
    assert (b"\x1b[" in shown) == (not no_color)


def test_a_latin_1_terminal_gets_no_question_marks():
    command = [sys.executable, "-m", "hatter_tui", "learners", "q-learning"]
    text = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "latin-1"})
    assert b"Q < Q + a(r + g max Q' - Q)" in text


def test_training_replaces_a_game_from_the_app_only_by_going_on_from_it(tmp_path):
    autosaver = Autosaver(api.Game("cliff"))
    autosaver.game.drive(steps=50)
    path = autosaver.save()
    assert run("train", "casino", "--steps", 1, "--save", path).exit_code == 2
    assert run("train", path.name, "--steps", 1, "--save", path.name).exit_code == 0
    assert api.load_game(path).steps == 51


def test_what_a_rule_prints_stays_out_of_the_json(tmp_path):
    (tmp_path / "loud.py").write_text("print(1)\ndef update(q, step, alpha, gamma): print(2)")
    assert run_json("train", "cliff", "--learner", "loud.py", "--steps", 3)["runs"][0]["steps"] == 3

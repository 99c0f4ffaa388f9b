import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from hatter_tui.game.saves import store
from hatter_tui.game.saves.autosaver import Autosaver
from hatter_tui.game.saves.reading import load_game, read_contents
from hatter_tui.game.saves.writing import save_game
from hatter_tui.learners.own_rule import load_rule
from hatter_tui.ui import app
from tests.helpers import FAULTS, run
from tests.ui.driving import PERFECT_WALK, new_game, opened

RULE = "def update(q, step, alpha, gamma):\n    q[step.state, step.action] = step.reward\n"


@pytest.fixture(autouse=True)
def no_compiler(monkeypatch):
    monkeypatch.setattr("hatter_tui.engine.run.Run.warm_up", lambda run: None)


def steps_saved():
    return sorted(read_contents(path).steps for path in store.saves())


def played(steps):
    game = new_game("cliff")
    for _ in range(steps):
        game.move("west")
    return game


async def test_ctrl_s_saves_at_once_and_save_as_never_replaces_another(home):
    save_game(played(7), home / "saves" / "taken.hatter")
    async with opened(new_game("cliff")) as user:
        await user.press("up", "ctrl+s")
        await user.sees("Saved to")
        await user.press("up", "ctrl+s")
        await user.until(lambda: steps_saved() == [2, 7])
        await user.press("S")
        await user.sees("Save as")
        await user.press(*"taken", "enter")
        await user.until(lambda: steps_saved() == [2, 2, 7])
        await user.press("q")
    assert {path.stem for path in store.saves()} == {"cliff", "taken", "taken-2"}


@pytest.mark.parametrize("key", ["q", "ctrl+c", "ctrl+q"])
async def test_quitting_autosaves_the_latest_step_even_after_a_rewind(key):
    async with opened(new_game("cliff")) as user:
        await user.press("up", "right", "right", "u", "u", key)
        await user.until(lambda: user.app.return_code == 0)
    assert steps_saved() == [3]


async def test_the_start_screen_offers_to_continue_and_an_unchanged_game_is_left_alone():
    Autosaver(game := played(0)).autosave()
    assert store.saves() == []
    autosaver = Autosaver(game)
    game.move("north")
    autosaver.autosave()
    before = store.saves()
    async with opened(size=(80, 24)) as user:
        await user.click("Continue The Cliff")
        await user.sees("north from r3c0")
        await user.press("plus", "v", "q")
        await user.until(lambda: user.app.return_code == 0)
    assert store.saves() == before


async def test_it_autosaves_at_intervals_and_on_leaving(monkeypatch):
    monkeypatch.setattr(app, "AUTOSAVE_EVERY", 0.05)
    async with opened(new_game("cliff")) as user:
        await user.press("up")
        await user.until(lambda: len(store.saves()) == 1)
    monkeypatch.setattr(app, "AUTOSAVE_EVERY", 600)
    async with opened(new_game("casino")) as user:
        await user.press("1", "2", "D", "enter")
        await user.until(lambda: steps_saved() == [1, 2])


async def test_a_full_disk_keeps_the_game_open_until_a_second_quit(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "Full")

    monkeypatch.setattr(os, "fsync", full)
    async with opened(new_game("cliff")) as user:
        await user.press("up", "ctrl+s")
        await user.sees("The game is not saved", "Full")
        await user.press("q")
        await user.sees("anyway")
        assert user.app.return_code is None
        await user.press("q")
        await user.until(lambda: user.app.return_code == 0)


async def test_the_browser_previews_explains_deletes_and_opens(home):
    save_game(played(3), home / "saves" / "[b]good.hatter")
    (home / "saves" / "bad.hatter").write_text("junk")
    os.utime(home / "saves" / "[b]good.hatter", (0, time.time() - 7300))
    async with opened(size=(80, 24)) as user:
        await user.press("s")
        await user.sees("✗ bad", "not a zip", "[b]good", "2 hours ago")
        await user.press("delete", "n")
        assert len(store.saves()) == 2
        await user.press("delete", "y")
        await user.sees("3 steps · seed 0")
        assert steps_saved() == [3]
        await user.press("enter")
        await user.sees("You are driving")
        assert user.session.game.steps == 3


def test_only_old_glances_are_removed(home):
    save_game(played(1), home / "saves" / "autosave-mine.hatter")
    for steps in (20, 2, 3, 4, 5, 6, 7, 8):
        autosaver = Autosaver(game := played(steps - 1))
        game.move("west")
        autosaver.autosave()
        os.utime(autosaver.slot.latest, (0, steps % 20))
    assert steps_saved() == [1, 4, 5, 6, 7, 8, 20]


def test_play_opens_a_save_and_runs_only_a_rule_that_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(app, "run_app", (apps := []).append)
    (tmp_path / "rule.py").write_text(RULE)
    run("train", "cliff", "--learner", "rule.py", "--steps", "9", "--save", "a.hatter")
    (tmp_path / "rule.py").write_text(RULE + "open('ran', 'w').close()\n")
    run("play", "a.hatter")
    assert not (tmp_path / "ran").exists()
    run("play", "a.hatter", "--learner", "rule.py")
    apps[1]._first.drive(steps=1)
    assert [each._first.steps for each in apps] == [9, 10]
    assert "its own seed" in run("play", "a.hatter", "--seed", "1").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pty")
@pytest.mark.parametrize("loss", ["signal", "closed"])
def test_losing_the_terminal_autosaves(loss):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "hatter_tui", "play", "cliff"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(command, start_new_session=True, **streams)
    os.close(theirs)

    def read_until(words):
        seen = b""
        while words not in seen:
            seen += os.read(ours, 65536)

    try:
        read_until(b"You are driving")
        os.write(ours, b"8")
        read_until(b"north from")
        if loss == "signal":
            process.send_signal(signal.SIGTERM)
            with suppress(OSError):
                while os.read(ours, 65536):
                    pass
        os.close(ours)
        assert process.wait(60) != 0
    finally:
        process.kill()
    assert [load_game(path).steps for path in store.saves()] == [1]


async def continued():
    async with opened() as user:
        await user.press("G")
        await user.sees("You are driving")
        return user.session.game


async def test_continue_opens_the_past_that_was_saved_and_the_later_play_is_kept():
    async with opened(new_game("cliff")) as user:
        await user.press("up", "up", "up")
        assert user.app.games.finish() is None
        await user.press("u", "u", "ctrl+s")
        await user.sees("Saved to")
        assert steps_saved() == [1, 3]
        assert user.app.games.finish() is None
    assert steps_saved() == [1, 3]
    assert (await continued()).steps == 1


async def test_continue_follows_a_save_to_any_path(tmp_path):
    save_game(new_game("casino"), store.path_for("other"))
    async with opened(new_game("cliff")) as user:
        await user.press("up", "S")
        user.app.focused.value = str(tmp_path / "elsewhere")
        await user.press("enter")
        await user.sees("Saved to")
    assert (await continued()).level.name == "The Cliff"


async def test_the_picker_follows_the_files(home, monkeypatch):
    monkeypatch.setattr("hatter_tui.ui.picker.screen.POLL", 0.02)
    other_tab = Autosaver(new_game("cliff"))
    other_tab.game.move("north"), other_tab.autosave()
    async with opened(size=(120, 50)) as user:
        await user.sees("Continue The Cliff")
        (home / "levels").mkdir()
        (home / "levels/brand-new.txt").write_text("SG")
        await user.sees("brand-new")
        other_tab.game.move("north"), other_tab.autosave()
        await user.press("G")
        await user.sees("You are driving")
        assert user.session.game.steps == 2


async def test_an_endless_rule_costs_neither_the_app_nor_the_game(monkeypatch):
    monkeypatch.setattr("hatter_tui.learners.rule_runner.LONGEST_UPDATE", 0.5)
    async with opened(new_game("cliff", load_rule(FAULTS / "endless_rule.py"))) as user:
        await user.press(*PERFECT_WALK)
        await user.sees("was still running")
        assert user.app.games.finish() is None
    assert steps_saved() == [12]

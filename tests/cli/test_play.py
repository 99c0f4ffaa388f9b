import pytest

from hatter_tui.ui import app
from tests.helpers import run


@pytest.mark.parametrize("arguments", [(), ("play", "cliff")])
def test_without_a_terminal_it_says_so(arguments):
    result = run(*arguments)
    assert result.exit_code == 2
    assert "needs a terminal" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("clif",), 'Did you mean "cliff"'),
        (("cliff", "--learner", "sarsaa"), 'Did you mean "sarsa"'),
        (("cliff", "--learner", "missing.py"), "no file missing.py"),
        (("cliff", "--epsilon", "2"), "epsilon must be"),
        (("cliff", "--planning", "2"), "does not use planning"),
    ],
)
def test_a_mistake_is_named_before_the_app_opens(arguments, words):
    result = run("play", *arguments)
    assert result.exit_code == 2
    assert words in result.stderr


def test_flags_reach_the_game(monkeypatch):
    apps = []
    monkeypatch.setattr(app, "run_app", apps.append)
    run("play", "cliff", "--learner", "sarsa", "--alpha", "0.25", "--seed", "7", "--gamma", "0.5")
    game = apps[0]._first
    assert (game.run.learner.name, game.run.settings["alpha"]) == ("sarsa", 0.25)
    assert (game.seed, game.level.world.gamma) == (7, 0.5)


def test_a_crash_exits_with_an_error(monkeypatch):
    monkeypatch.setattr(app, "need_terminal", lambda: None)
    monkeypatch.setattr(app.running.sys, "setswitchinterval", lambda seconds: None)
    monkeypatch.setattr(app.running.gc, "set_threshold", lambda count: None)
    monkeypatch.setattr(app.HatterApp, "run", lambda self: app.App.run(self, headless=True))
    monkeypatch.setattr(app.HatterApp, "play", lambda *_: 1 / 0)
    assert run("play", "cliff").exit_code == 1

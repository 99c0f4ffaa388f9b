import io
import zipfile

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.errors import HatterError
from hatter_tui.jit import Compile
from hatter_tui.ui import app
from tests.helpers import MIXED, assert_same_run, level_of


@pytest.fixture
def saved(tmp_path):
    game = api.Game(level_of(MIXED).world, compile=Compile.NEVER)
    game.drive(episodes=3)
    api.save_game(game, tmp_path / "x.hatter")
    return game, tmp_path / "x.hatter"


def test_a_world_with_no_text_plays_on_from_its_save(saved):
    game, path = saved
    opened = api.load_game(path, compile=Compile.NEVER)
    for each in game, opened:
        each.drive(episodes=5)
    assert_same_run(game.run, opened.run)
    assert list(opened.level.world.state_names) == ["a", "b", "c"]
    assert opened.level.world.action_names[1] == ("one", "two", "three", "four")


@pytest.mark.parametrize(
    ("name", "at", "value"),
    [
        ("next_state", 0, 4),
        ("next_state", 0, -1),
        ("first", 1, 2**30),
        ("first", 0, 1),
        ("starts", 0, 3),
        ("start_probability", 0, 0.1),
        ("probability", 0, 0.9),
        ("reward", 0, np.nan),
    ],
)
def test_a_damaged_world_is_refused(saved, name, at, value):
    path, name = saved[1], f"level/{name}.npy"
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    array, changed = np.load(io.BytesIO(members[name])), io.BytesIO()
    array[at] = value
    np.save(changed, array)
    with zipfile.ZipFile(path, "w") as archive:
        for each, data in (members | {name: changed.getvalue()}).items():
            archive.writestr(each, data)
    with pytest.raises(HatterError, match="Cannot open"):
        api.load_game(path)


def test_play_opens_the_app_on_the_world(monkeypatch):
    opened = []
    monkeypatch.setattr(app, "run_app", opened.append)
    world = level_of(MIXED).world
    game = api.play(world, "sarsa", alpha=0.25)
    assert (len(opened), game.level.world, game.run.settings["alpha"]) == (1, world, 0.25)

import pytest

from hatter_tui.files import FileWatch
from hatter_tui.game import personal_bests
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.levels.load import load_level
from hatter_tui.ui.play import reloading
from hatter_tui.ui.play.screen import PlayScreen
from tests.ui.driving import PERFECT_WALK, new_game, opened


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("hatter_tui.engine.run.Run.warm_up", lambda run: None)
    monkeypatch.setattr(reloading, "POLL", 0.02)


def text(name, row="S..G"):
    return f'name = "{name}"\n[grid]\nstep_reward = -1\nmap = "{row}"\n'


def screen(user):
    return type(user.app.screen).__name__


async def test_a_level_follows_its_file_however_it_is_saved(tmp_path):
    (path := tmp_path / "mine.toml").write_text(text("First"))
    game = Game(load_level(path, 0.5), compile=Compile.NEVER)
    async with opened(game) as user:
        await user.press("right")
        learned = game.run.agent.q[0].copy()
        path.write_text(text("In place", "S...G"))
        await user.sees("In place")
        path.write_text(text("Half")[:-5])
        await user.sees("Not reloaded: mine.toml:4", "last good level", "In place")
        (draft := tmp_path / "draft").write_text(text("Renamed"))
        draft.replace(path)
        await user.until(lambda: "Renamed" in user.text and "Not reloaded" not in user.text)
        path.unlink()
        await user.sees("Cannot read mine.toml")
        path.write_text('name = "Rooms"\n[rooms.hall.machines]\npot = [{ reward = 1 }]\n')
        assert learned.any()
        assert game.run.agent.q[0].tolist() == learned.tolist()
        await user.sees("Rooms", "pot")
        assert game.level.world.gamma == 0.5


def test_a_file_is_read_only_once_it_has_stopped_changing(tmp_path):
    file, looks = FileWatch(path := tmp_path / "a.toml"), []
    for written in ("a", "ab", None, None):
        if written:
            path.write_text(written)
        looks.append(file.changed())
    assert looks == [False, False, True, False]


async def test_an_edit_of_a_built_in_level_is_played_on_return_and_vetoes_quitting(home):
    async with opened(new_game("cliff")) as user:
        game = user.session.game
        await user.press("e")
        await user.until(lambda: screen(user) == "EditorScreen")
        editor = user.app.screen
        await user.press("2", "space")
        await user.until(lambda: editor.saving.has_unsaved_work)
        for key in "ctrl+c", "ctrl+q":
            await user.press(key)
            await user.sees("Unsaved work")
            await user.press("escape")
        assert user.app.return_code is None
        editor.model.draft.save(copy := home / "levels" / "copy.toml", False)
        editor.action_back()
        await user.until(lambda: game.level.path == copy)
        assert game.level.source.text == copy.read_text("utf-8") != load_level("cliff").source.text


async def test_a_driving_learner_waits_for_each_other_screen_and_then_goes_on():
    async with opened(new_game("cliff")) as user:
        controls = user.session.controls
        await user.press("space")
        for key in "c", "a", "s", "L":
            await user.press(key)
            await user.until(lambda: not isinstance(user.app.screen, PlayScreen))
            assert not controls.moving
            await user.press("escape")
            await user.until(lambda: controls.moving)


async def test_the_picker_leads_everywhere(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "broken.toml").write_text(text("Broken", "..G"))
    async with opened(size=(80, 24)) as user:
        await user.sees("New here? Start the campaign")
        for keys, words in [
            (("down", "c"), "SARSA"),
            (("L",), "Lessons"),
            (("N",), "New level"),
            (("C",), "Stops"),
            (("B",), "Blind"),
            (("d",), "Duel"),
            (("D",), "A fresh deal"),
            (("end", "e"), "Broken"),
        ]:
            await user.press(*keys)
            await user.until(lambda: screen(user) != "Picker")
            await user.sees(words)
            await user.press("escape")
            await user.until(lambda: screen(user) == "Picker")


async def test_an_episode_earns_stars_and_a_best_that_is_kept():
    async with opened(new_game("cliff"), size=(80, 24)) as user:
        assert "steps/s" not in user.text
        await user.press(*PERFECT_WALK)
        await user.sees("★★★ New best! enter: review")
        await user.press("enter")
        await user.until(lambda: screen(user) == "ReviewScreen")
    assert personal_bests.best(load_level("cliff")) == (-13, 3)
    async with opened() as user:
        await user.sees("★★★")
        await user.press("down", "enter")
        await user.sees("You are driving")
        assert user.session.personal_best == -13
        await user.press("left", *PERFECT_WALK)
        await user.sees("You scored -14", "enter: review")
        assert "New best" not in user.text


async def test_a_reload_applies_the_settings_and_says_so(tmp_path):
    (path := tmp_path / "mine.toml").write_text(text("Mine"))
    async with opened(Game(load_level(path), compile=Compile.NEVER)) as user:
        path.write_text(text("Mine") + "[settings]\nepsilon = 0.3\n")
        await user.press("A")
        await user.sees("epsilon is now 0.3", "ε 0.3")

import importlib
import io
import pkgutil
from operator import attrgetter

import pytest
from textual import events
from textual.widgets import OptionList, Select

from hatter_tui import ui
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.routes import ROUTES
from hatter_tui.ui.widgets.dialogs import Question
from tests.ui.driving import new_game, opened

NAME = "a [/] b"
WORDS = f'name = "{NAME}"\ndescription = "[b]{NAME}"\nhint = "hint {NAME}"\n'
GRID = WORDS + f'[grid]\nmap = "SXG"\n[grid.tiles.X]\nname = "{NAME}"\nglyph = "["\n'
ROOMS = WORDS + f'[rooms.hall]\nname = "{NAME}"\n[rooms.hall.machines]\npot = [{{ reward = 1 }}]\n'


def write(home, name, text):
    (home / "levels").mkdir(parents=True, exist_ok=True)
    (home / "levels" / name).write_text(text, encoding="utf-8")


@pytest.fixture(autouse=True)
def no_compiler(monkeypatch):
    monkeypatch.setattr("hatter_tui.engine.run.Run.warm_up", lambda run: None)


@pytest.mark.parametrize("text", [GRID, ROOMS], ids=["grid", "rooms"])
async def test_a_name_with_brackets_stays_text_on_every_screen(home, text):
    write(home, "odd.toml", text)
    async with opened() as user:
        await user.press("end")
        await user.sees(f"[b]{NAME}", "hatter play odd")
        await user.press("enter")
        await user.sees("You are driving", NAME)
        await user.press("h", "i", "x")
        await user.sees(f"hint {NAME}", "Inspect")
        await user.press("question_mark")
        await user.sees(f"[b]{NAME}", "Rewind one step")
        await user.press("escape", "l")
        await user.sees("epsilon-greedy")
        answers = []
        await user.app.push_screen(
            Question(NAME, f"{NAME}?", "", y=("", lambda: answers.append(True)))
        )
        await user.sees(f"{NAME}?")
        await user.press("y")
        await user.until(lambda: answers == [True])


async def test_the_picker_previews_shows_mistakes_and_keeps_a_game(home):
    write(home, "broken.toml", '[grid]\nmap = "..G"\n')
    async with opened(size=(80, 24)) as user:
        await user.sees("Start here", "Classics", "4 rooms · 12 machines")
        await user.press("end", "enter")
        await user.sees("has a mistake", "broken.toml:2")
        await user.press("home", "down")
        await user.sees("4×12 grid")
        await user.press("enter")
        await user.sees("You are driving")
        await user.press("up", "o")
        await user.sees("esc back")
        await user.sees("4×12 grid")
        await user.press("enter")
        await user.sees("north from r3c0")


async def test_the_palette_runs_the_commands_of_the_table():
    async with opened(new_game("cliff")) as user:
        titles = {
            each.title.partition("  ")[0] for each in user.app.get_system_commands(user.app.screen)
        }
        assert {"Restart the episode", "Quit", "Zoom out"} <= titles
        await user.press("ctrl+p", *"theme")
        await user.until(lambda: "Theme: light" in user.text and "Zoom out" not in user.text)
        await user.press("enter")
        await user.until(lambda: not user.app.current_theme.dark)


@pytest.mark.parametrize("level", ["cliff", "casino"])
@pytest.mark.parametrize(
    "way", ["", "o", "e", "c", "c s", "a 1", "a 2", "a 3", "s", "L", "L enter"]
)
async def test_every_command_has_its_action(level, way):
    async with opened(new_game(level)) as user:
        for key in way.split():
            await user.press(key)
            await user.until(
                lambda: not getattr(user.app.screen, "entry", 0) or user.app.screen.opened
            )
        screen = user.app.screen
        for command in screen.KEYS:
            part, _, name = command.action.partition("(")[0].rpartition(".")
            if part in ("", "app"):
                assert not name or hasattr(user.app if part else screen, f"action_{name}")
            elif part != "tool" or command.when(screen):
                assert callable(attrgetter(f"{part}.{name}")(screen))


async def test_ascii_no_colour_and_a_tiny_window(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(new_game("casino"), ascii_only=True) as user:
        await user.press("1", "f")
        await user.sees("paused", "bottle")
        assert user.text.isascii()
        assert {len(line) for line in user.text.splitlines()} == {120}
        await user.pilot.resize_terminal(30, 8)
        await user.sees("too small")
        await user.pilot.resize_terminal(80, 24)
        await user.sees("bottle", "q quit")


async def test_the_app_can_open_on_any_screen(monkeypatch):
    monkeypatch.setitem(ROUTES, "bare", "base.screen:CommandScreen")
    async with opened(("bare",)) as user:
        assert type(user.app.screen) is CommandScreen


async def test_a_dialog_has_no_key_but_its_own():
    answers = []
    async with opened() as user:
        await user.app.push_screen(
            Question("Sure?", "Quite?", "no", y=("yes", lambda: answers.append(True)))
        )
        await user.press("t", "question_mark")
        assert not answers and isinstance(user.app.screen, Question)
        await user.press("q")
        await user.until(lambda: user.app.return_code is not None)
    assert user.app.return_code == 0 and True not in answers


@pytest.mark.parametrize("level", ["cliff", "casino"])
async def test_80_columns_show_the_way_to_help_whoever_drives(level):
    async with opened(new_game(level), size=(80, 24)) as user:
        for key in "1", "space", "p", "i":
            await user.press(key)
            assert "? help" in user.text.splitlines()[-1]


async def test_keys_typed_ahead_wait_for_the_screen_that_they_are_meant_for():
    async with opened(new_game("cliff")) as user:
        for key in "l", "down", "enter", "up":
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        game = user.session.game
        await user.until(lambda: game.steps == 1)
        assert game.run.learner.name == "sarsa"


async def test_paging_a_list_that_has_no_room_does_nothing():
    async with opened(size=(20, 5)) as user:
        await user.press("pagedown", "pageup")
        await user.pilot.resize_terminal(80, 24)
        await user.sees("hatter play casino")


async def test_paging_a_drop_down_before_it_is_drawn_does_nothing():
    async with opened(new_game("cliff", "mc")) as user:
        await user.press("l")
        await user.until(lambda: user.app.screen.query(Select))
        drop_down = user.app.screen.query(Select).first()
        before = drop_down.value
        drop_down.query_one(OptionList).highlighted = 0
        await user.app.run_action("page_down", drop_down.query_one(OptionList))
        assert drop_down.query_one(OptionList).highlighted == 0 and drop_down.value == before


async def test_a_click_may_come_before_the_first_frame_of_a_panel():
    async with opened(new_game("cliff")) as user:
        board = user.app.screen.board
        board.display = False
        board.repaint()
        board.display = True
        assert board.render_line(0).cell_length == board.size.width


def screens(kind=CommandScreen):
    return {kind}.union(*map(screens, kind.__subclasses__()))


def test_every_command_has_a_key_that_browsers_and_editors_let_through():
    for module in pkgutil.walk_packages(ui.__path__, "hatter_tui.ui."):
        if not module.name.endswith("serving"):
            importlib.import_module(module.name)
    kept = {"", *(f"ctrl+{key}" for key in "tnwpefgjkbq")}
    commands = [command for screen in screens() for command in screen.KEYS]
    assert len(commands) > 200
    assert [each.help for each in commands if each.keys.partition(",")[0] in kept] == []


async def test_a_latin_1_terminal_gets_the_ascii_board(monkeypatch):
    monkeypatch.setattr("sys.__stderr__", io.TextIOWrapper(io.BytesIO(), "latin-1"))
    async with opened(new_game("cliff")) as user:
        await user.sees("You are driving")
        assert user.text.isascii()


async def test_a_late_click_on_the_palette_does_no_harm():
    async with opened(new_game("cliff")) as user:
        await user.press("ctrl+p")
        palette = user.app.screen

        async def click(x, y):
            palette.post_message(events.Click(palette, x, y, 0, 0, 1, False, False, False))
            await user.pilot.pause(0.05)

        await click(200, 8)  # as if the window had shrunk since
        user.app.open("help", "Over the palette", [])
        await user.sees("Over the palette")
        await click(0, 35)
        await click(0, 35)
        assert user.app.screen_stack[-2] is palette


async def test_tab_does_nothing_until_a_narrowed_window_is_laid_out(monkeypatch):
    async with opened(new_game("cliff")) as user:
        await user.sees("Q-table")
        monkeypatch.setattr(type(user.app.screen), "window", "narrow")
        user.app.screen.action_panel(1)
        assert user.app.focused is None

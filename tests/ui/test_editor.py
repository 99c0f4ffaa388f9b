import tomllib
from contextlib import asynccontextmanager

import pytest
from textual import events

from hatter_tui.levels.editing.draft import open_draft
from hatter_tui.levels.load import load_level
from hatter_tui.ui.app import HatterApp
from tests.ui.driving import User, new_game, opened

LAWN = "# mine\ngamma = 1\n[grid]\nmap = '''\nS..G\n....\n'''\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lawn.toml").write_bytes(LAWN.encode())
    return tmp_path / "lawn.toml"


class Author(User):
    async def press(self, *keys):
        """A key that opens or closes a form takes effect before the next is pressed."""
        for key in keys:
            await super().press(key)


@asynccontextmanager
async def editing(level, size=(80, 24)):
    app = HatterApp(("editor", open_draft(level)))
    async with app.run_test(size=size, notifications=True) as pilot:
        await pilot.pause(0)
        user = Author(pilot)
        user.editor = app.screen_stack[1]
        yield user


async def test_painting_redraws_the_answer_marks_mistakes_and_saves(path):
    async with editing(path) as user:
        await user.sees("best value -3")
        await user.press("right", "space")
        await user.sees("best value -5", "unsaved")
        await user.press("down", "space")
        await user.sees("1 mistake", "✗", "reach")
        await user.press("u", "u", "U", "ctrl+s")
        await user.sees("best value -5", "Saved")
    assert path.read_text() == LAWN.replace("S..G", "S#.G")


async def test_a_drag_paints_every_cell_and_is_one_undo(path):
    async with editing(path) as user:
        await user.sees("best value")
        await user.click("hole")
        board = user.editor.board
        places = {
            board.spot_at(x, y): (x + 1, y + 1)
            for x in range(board.size.width)
            for y in range(board.size.height)
        }
        await user.pilot.mouse_down(board, places[1, 0])
        board.post_message(board.Clicked(board, (1, 3), None, True))
        await user.until(lambda: "HHHH" in user.editor.model.source.text)
        await user.press("u")
        assert user.editor.model.source.text == LAWN


async def test_forms_change_rules_and_tiles_and_refuse_nonsense(path):
    async with editing(path) as user:
        await user.press("g", "down", "down", "7", "enter")
        await user.sees("slip must be a number from 0 to 1")
        await user.press("backspace", *"1/5", "enter")
        await user.press("n", "m", "down", *"mud", "down", *"-5", "enter")
        await user.press("right", "m", "ctrl+s")
    more = 'slip = "1/5"\n\n[grid.tiles]\nm = { name = "mud", reward = -5 }\n'
    assert path.read_text() == LAWN.replace("S..G", "Sm.G") + more


async def test_rooms_are_renamed_and_added_in_a_copy(home):
    async with editing("casino") as user:
        await user.press("enter", *"foyer", "enter", "r", *"attic", "enter")
        await user.sees("No start can reach room")
        await user.press("m", *"lamp", "enter", "enter", "4", "down", "right", "enter")
        await user.press("ctrl+s", "enter")
        await user.sees("my-casino.toml")
    saved = tomllib.loads((home / "levels" / "my-casino.toml").read_text(encoding="utf-8"))
    assert saved["start"] == "foyer"
    assert saved["rooms"]["attic"]["machines"]["lamp"] == [{"reward": 4, "to": "foyer"}]
    assert load_level("my-casino").world.n_states == 5


@pytest.mark.parametrize(
    "keys",
    [["q"], ["ctrl+q"], ["ctrl+c", "ctrl+c"], ["escape"], ["p", "q"], ["?", "q"], ["g", "ctrl+q"]],
    ids=" ".join,
)
async def test_no_way_out_drops_work_unasked(path, keys):
    async with editing(path) as user:
        await user.press("right", "T")
        await user.sees("best value 8")
        await user.press(*[key.replace("?", "question_mark") for key in keys])
        await user.sees("Unsaved work")
        assert user.app.return_code is None
        await user.press("s")
        await user.until(lambda: user.app.return_code == 0)
    assert "ST.G" in path.read_text()


async def test_one_key_plays_and_comes_back_and_another_game_must_ask(path):
    async with editing(path) as user:
        await user.press("right", "T")
        await user.sees("best value 8")
        await user.press("p")
        await user.sees("You are driving", "back to the editor")
        await user.press("right", "o", "e")
        await user.sees("Editing · unsaved")
        user.app.play(new_game("cliff"))
        await user.sees("Unsaved work")
        await user.press("d")
        await user.sees("The Cliff")
    assert path.read_text() == LAWN


async def test_an_outside_change_is_replaced_only_on_request(path):
    async with editing(path) as user:
        path.write_text(LAWN + "# theirs\n")
        await user.press("right", "T", "ctrl+s", "enter", "t")
        await user.sees("changed by something else")
        assert "theirs" in path.read_text()
        await user.press("r")
    assert path.read_text() == LAWN.replace("S..G", "ST.G")


async def test_work_outlives_the_terminal(path, home):
    async with editing(path) as user:
        await user.press("right", "T")
    async with editing(path) as user:
        await user.sees("restore them")
        await user.press("r", "ctrl+s")
    assert "ST.G" in path.read_text()
    assert not list((home / "saves" / "recovery").iterdir())


async def test_a_file_that_is_not_toml_is_mended_as_text(path):
    sound = "\ufeff" + LAWN.replace("\n", "\r\n")
    path.write_bytes(sound.replace("gamma = 1", "xgamma = 1,").encode())
    async with editing(path) as user:
        await user.sees("line 2: This is not valid TOML")
        await user.press("ctrl+n", "delete", "end", "backspace")
        await user.sees("best value -3")
        await user.press("escape", "ctrl+s")
        await user.sees("Tiles")
    assert path.read_bytes() == sound.encode()


async def test_an_empty_bare_map_can_be_typed_and_then_painted(tmp_path):
    (path := tmp_path / "empty.txt").touch()
    async with editing(path) as user:
        await user.sees("The map is empty")
        await user.press(*"S.G", "escape", "right", "T", "ctrl+s")
    assert path.read_text() == "STG"


async def test_a_new_level_opens_over_the_picker_and_is_listed_there():
    async with opened() as user:
        await user.press("N")
        await user.sees("New level")
        await Author(user.pilot).press("g", "right", "T", "escape", "s", "enter")
        await user.sees("Your levels", "hatter play my-grid")
        user.app.open("editor", "my-grid", True)
        await user.sees("no file yet")
        await Author(user.pilot).press("T", "escape", "d")
        await user.sees("Your levels")
        user.app.open("editor", "gym:Taxi-v4")
        await user.sees("made by Python")


async def test_a_key_that_comes_with_a_forms_enter_goes_to_the_board(path):
    async with editing(path) as user:
        await user.press("l")
        await user.sees("The level")
        for key in "A", "enter", "2", "down":
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        model, tool = user.editor.model, user.editor.tool
        await user.until(lambda: tool.cursor == (1, 0))
        assert tomllib.loads(model.source.text)["name"] == "A"
        assert tool.brush == list(tool.palette)[1]


@pytest.mark.parametrize("symbol", "kxfwuq+")
async def test_a_tiles_character_paints_it_whatever_else_the_key_does(path, symbol):
    path.write_text(LAWN + f'[grid.tiles]\n"{symbol}" = {{ reward = -2 }}\n')
    async with editing(path) as user:
        await user.press("right", {"+": "plus"}.get(symbol, symbol))
        assert user.editor.model.source.text == path.read_text().replace("S..G", f"S{symbol}.G")


async def test_removing_a_tile_asks_first(path):
    path.write_text(LAWN + "[grid.tiles]\nm = { reward = -2 }\n")
    async with editing(path) as user:
        await user.press("right", "m", "k", "X", "enter", "escape")
        assert "Sm.G" in user.editor.model.source.text
        await user.press("X", "y")
        assert "m = " not in user.editor.model.source.text


async def test_ctrl_c_copies_in_the_text(path):
    async with editing(path) as user:
        await user.press("w", "shift+end", "ctrl+c")
        assert (user.app.clipboard, user.app.return_code) == ("# mine", None)


async def test_a_misspelt_key_of_a_card_can_be_mended_in_its_form(path):
    path.write_text("[rooms.hall.machines]\npull = [{ rewrd = 5 }]\n")
    async with editing(path) as user:
        await user.sees("1 mistake")
        await user.press("exclamation_mark", "enter")
        await user.sees('Did you mean "reward"? Empty this')
        await user.press("backspace", "down", "5", "enter")
        await user.sees("best value 100")


async def test_the_picker_offers_unsaved_work(path):
    async with editing(path) as user:
        await user.press("right", "space")
    async with opened(size=(80, 24)) as user:
        await user.sees("Unsaved: lawn")
        await user.press("E")
        await user.sees("best value -5", "lawn.toml")
        await user.press("ctrl+s", "escape")
        await user.until(lambda: "Unsaved" not in user.text and "Levels" in user.text)
    assert "S#.G" in path.read_text()


async def test_a_broken_file_opened_from_the_picker_can_be_mended(path):
    path.write_text(LAWN.replace("S", "."))
    async with opened() as user:
        await user.press("O")
        user.app.focused.value = str(path)
        await user.press("enter")
        await user.sees("The map has no start", "mend it")
        await user.press("e")
        assert user.app.screen.model.draft.path == path


async def test_a_form_marks_the_field_in_focus_and_keeps_its_help(path):
    def marked():
        strips = user.app.screen._compositor.render_strips()
        return [each.text.strip() for strip in strips for each in strip if each.style.reverse]

    async with editing(path) as user:
        await user.press("n", "down", "down", "down", "right")
        await user.sees("yes", "Ends the episode.")
        await user.until(lambda: list(filter(None, marked())) == ["ends"])


async def test_a_draw_that_comes_after_the_editor_has_closed_does_no_harm():
    async with opened(new_game("cliff")) as user:
        await user.press("e")
        await user.sees("Editing")
        editor = user.app.screen
        await user.press("escape")
        await user.until(lambda: not editor.children)
        editor.draw()
        await user.sees("You are driving")


async def test_undoing_a_typed_line_in_the_text_leaves_it_as_it_was():
    async with editing("long-walk") as user:
        view = user.app.screen.query_one("#text")
        before = view.text
        await user.press("enter", "a", "b", "ctrl+z", "ctrl+z")
        assert (view.text, view.wrapped_document.height) == (before, view.document.line_count)

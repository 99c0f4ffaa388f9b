"""The commands of the editor, the most useful first. Each kind of world adds its own."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from hatter_tui.ui.base.commands import EVERYWHERE, Command, only_when
from hatter_tui.ui.kinds.registry import PRESENTERS

# ruff: noqa: E501 (a command is one line)


def _typing(screen: Any) -> object:
    return screen.typing


def _drawn(screen: Any) -> object:
    return not screen.typing


def _of_the_kinds(group: int) -> Iterator[Command]:
    for editor in dict.fromkeys(each.EDITOR for each in PRESENTERS.values()):
        in_use = partial(lambda editor, s: _drawn(s) and type(s.tool) is editor, editor)
        yield from only_when(in_use, editor.KEYS[group])


# fmt: off
KEYS = (
    *_of_the_kinds(0),
    Command("escape", "text", "back to the board", "Back to the board", "Level", lambda s: s.typing and s.drawable),
    Command("p", "play", "play", "Play the level, and come back", "Level", _drawn),
    Command("ctrl+s", "saving.save", "save", "Save", "Level"),
    Command("u,ctrl+z", "model.undo", "undo", "Undo", "Level", _drawn),
    Command("U,ctrl+y", "model.redo", lambda s: "redo" * bool(s.model.draft.future), "Redo", "Level", _drawn),
    Command("ctrl+z", "", "undo", "Undo the typing", "Level", _typing),
    Command("ctrl+c", "", "copy", "Copy what is selected", "Level", _typing),
    Command("exclamation_mark,ctrl+l,ctrl+n", "mistake", "go to mistake", "Go to the next mistake or warning", "Level", lambda s: _drawn(s) and s.model.problems),
    Command("ctrl+l,ctrl+n", "mistake", "go to mistake", "Go to the next mistake or warning", "Level", lambda s: s.typing and s.model.problems),
    Command("escape", "back", "leave", "Leave the editor", "App", lambda s: not (s.typing and s.drawable)),
    *_of_the_kinds(1),
    Command("l", "tool.level_form", "", "The level's name, words and discount", "Level", _drawn),
    Command("w,ctrl+t", "text", lambda s: "text" * (not s.typing), "The file as text, or the board again", "Level", lambda s: s.drawable),
    Command("a", "saving.save_as", "save as", "Save as another file", "Level", _drawn),
    *_of_the_kinds(2),
    Command("z", "board.zoom(1)", "zoom", "Zoom out, and round again", "Level", _drawn),
    *EVERYWHERE,
)
# fmt: on

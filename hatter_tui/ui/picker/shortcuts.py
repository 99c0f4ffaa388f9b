"""The buttons above the levels: the last game, the lessons, and edits that were never saved."""

from contextlib import suppress
from pathlib import Path

from hatter_tui.errors import HatterError
from hatter_tui.game.saves import store
from hatter_tui.game.saves.reading import read_contents
from hatter_tui.game.saves.store import age
from hatter_tui.levels.editing.recovery import Unsaved, unsaved_work
from hatter_tui.text.lines import Line, clip, width_of
from hatter_tui.text.printable import printable
from hatter_tui.ui.base.painted import Buttons


class Shortcuts(Buttons):
    def __init__(self) -> None:
        super().__init__()
        self.save: Path | None = None  # the one to continue
        self.unsaved: Unsaved | None = None  # the newest edits that an editor left behind
        self._level = ""

    def look_again(self, over_a_game: bool) -> None:
        self.save, self._level = (None, "") if over_a_game else _last_game()
        self.unsaved = next(iter(unsaved_work()), None)
        self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        offers = {"l": ("New here? Take the guided lessons", "mint")}
        if self.save:
            game = f"Continue {clip(self._level, width - 52)}, {age(self.save)}"
            offers = {"r": (game, "honey"), "l": ("Guided lessons", "mint")}
        if self.unsaved:
            room = (width - 50) // 2
            offers |= {"r": (f"Continue {clip(self._level, room)}", "honey")} if self.save else {}
            name = clip(printable(self.unsaved.origin.name), room)
            offers |= {"l": ("Lessons", "mint"), "u": (f"Unsaved: {name}", "rose")}
        buttons = {
            key: [
                (f" {key} ", f"auto/{style} bold"),
                (f" {words} ", f"{style}/floor2 bold"),
                (" ", ""),
            ]
            for key, (words, style) in offers.items()
        }
        line: Line = [(" " * ((width - sum(map(width_of, buttons.values())) + 1) // 2), "")]
        for key, button in buttons.items():
            self.add_button(line, button, key)
        return [line]


def _last_game() -> tuple[Path | None, str]:
    """The newest that opens, and the name of its level."""
    for path in store.last_games():
        with suppress(HatterError):
            return path, read_contents(path).level.name
    return None, ""

"""The buttons above the levels: the campaign and the lessons with their progress, and the rest."""

from contextlib import suppress
from pathlib import Path

from hatter_tui.campaign.progress import stops_won
from hatter_tui.errors import HatterError
from hatter_tui.game.saves import store
from hatter_tui.game.saves.reading import read_contents
from hatter_tui.game.saves.store import age
from hatter_tui.lessons.catalogue import CHAPTERS, is_finished
from hatter_tui.levels.catalogue import files_in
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
        self._won = self._finished = 0, 0  # of how many: challenges, and lessons

    def look_again(self, over_a_game: bool) -> None:
        self.save, self._level = (None, "") if over_a_game else _last_game()
        self.unsaved = next(iter(unsaved_work()), None)
        chapters = files_in(CHAPTERS)
        self._won, self._finished = stops_won(), (sum(map(is_finished, chapters)), len(chapters))
        self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        (won, stops), (finished, lessons) = self._won, self._finished
        new = not (won or finished or self.save or self.unsaved)
        offers = {
            "C": ("New here? Start the campaign" if new else f"Campaign {won}/{stops}", "honey"),
            "L": (f"Lessons {finished}/{lessons}", "mint"),
            "D": ("Deal" if self.save or self.unsaved else "Fresh deal", "lilac"),
        }
        room = (width - 48) // max(1, bool(self.save) + bool(self.unsaved)) - 6
        if self.save:
            words = f"Continue {self._level}"
            dated = f"{words}, {age(self.save)}"
            offers["G"] = clip(dated if len(dated) <= room else words, room), "honey"
        if self.unsaved:
            offers["E"] = clip(f"Unsaved: {printable(self.unsaved.origin.name)}", room), "rose"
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

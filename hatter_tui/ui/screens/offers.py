"""What the start screen offers above its levels: the last game, and the lessons."""

from pathlib import Path

from textual import events

from hatter_tui.errors import HatterError
from hatter_tui.game.saves import shelf
from hatter_tui.game.saves.reading import read_contents
from hatter_tui.ui.saves.words import age
from hatter_tui.ui.text import Line, clip, width_of
from hatter_tui.ui.widgets.painted import Painted


class Offers(Painted):
    def __init__(self) -> None:
        super().__init__()
        self.save: Path | None = None  # the one to continue
        self._level = ""
        self._buttons: dict[str, range] = {}  # the columns of each key's

    def find_save(self) -> None:
        """The newest that opens. The example that ships is nobody's game."""
        for path in shelf.saves():
            try:
                if path.name != shelf.EXAMPLE:
                    self._level, self.save = read_contents(path).level.name, path
                    return
            except HatterError:
                continue
        self.save = None

    def paint(self, width: int, height: int) -> list[Line]:
        offers = {"l": ("New here? Take the guided lessons", "mint")}
        if self.save:
            game = f"Continue {clip(self._level, width - 52)}, {age(self.save)}"
            offers = {"r": (game, "honey"), "l": ("Guided lessons", "mint")}
        buttons = {
            key: [(f" {key} ", f"auto/{ink} bold"), (f" {words} ", f"{ink}/floor2 bold"), (" ", "")]
            for key, (words, ink) in offers.items()
        }
        line: Line = [(" " * ((width - sum(map(width_of, buttons.values())) + 1) // 2), "")]
        self._buttons = {}
        for key, button in buttons.items():
            self._buttons[key] = range(width_of(line), width_of(line + button))
            line += button
        return [line]

    def on_click(self, event: events.Click) -> None:
        for key, columns in self._buttons.items():
            if event.x in columns:
                self.app.simulate_key(key)

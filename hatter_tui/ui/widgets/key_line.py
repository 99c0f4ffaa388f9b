"""The keys that matter just now. What does not fit is left out whole, and each can be clicked."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events

from hatter_tui.ui.text import Line, width_of
from hatter_tui.ui.widgets.painted import Painted


class Hint(NamedTuple):
    key: str
    label: str
    press: str  # the key that a click stands for
    pinned: bool = False  # always shown, at the end

    @property
    def line(self) -> Line:
        return [(f" {self.key}", "honey bold"), (f" {self.label} ", "muted")]


class KeyLine(Painted):
    DEFAULT_CSS = "KeyLine { height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Hint] = ()
        self._places: list[tuple[int, range, Hint]] = []

    def show(self, hints: Sequence[Hint]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        waiting = [hint for hint in self._hints if not hint.pinned]
        lines: list[Line] = [[] for _ in range(height)]
        self._places = []
        for y, line in enumerate(lines):
            pinned = [hint for hint in self._hints if hint.pinned and y == height - 1]
            room = width - sum(width_of(hint.line) for hint in pinned)
            while waiting and width_of(line + waiting[0].line) <= room:
                self._add(waiting.pop(0), line, y)
            line.append((" " * (room - width_of(line)), ""))
            for hint in pinned:
                self._add(hint, line, y)
        return lines

    def on_click(self, event: events.Click) -> None:
        for y, columns, hint in self._places:
            if event.y == y and event.x in columns:
                self.app.simulate_key(hint.press)

    def _add(self, hint: Hint, line: Line, y: int) -> None:
        self._places.append((y, range(width_of(line), width_of(line + hint.line)), hint))
        line += hint.line

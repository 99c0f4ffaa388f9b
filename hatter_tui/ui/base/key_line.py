"""The key line: the keys that matter just now, each clickable. What does not fit is left out."""

from collections.abc import Sequence
from typing import NamedTuple

from hatter_tui.text.lines import Line, width_of
from hatter_tui.ui.base.painted import Buttons


class Hint(NamedTuple):
    key: str
    label: str
    press: str  # the key that a click stands for
    pinned: bool = False  # always shown, at the end

    @property
    def line(self) -> Line:
        return [(f" {self.key}", "honey bold"), (f" {self.label} ", "muted")]


class KeyLine(Buttons):
    DEFAULT_CSS = "KeyLine { height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        waiting = [hint for hint in self._hints if not hint.pinned]
        lines: list[Line] = [[] for _ in range(height)]
        for y, line in enumerate(lines):
            pinned = [hint for hint in self._hints if hint.pinned and y == height - 1]
            room = width - sum(width_of(hint.line) for hint in pinned)
            while waiting and width_of(line + waiting[0].line) <= room:
                hint = waiting.pop(0)
                self.add_button(line, hint.line, hint.press, y)
            line.append((" " * (room - width_of(line)), ""))
            for hint in pinned:
                self.add_button(line, hint.line, hint.press, y)
        return lines

"""A board on which numbers and a cursor are seen together."""

from dataclasses import replace

from hatter_tui.ui.canvas import merged
from hatter_tui.ui.text import Line
from hatter_tui.ui.widgets.board import Board

_OF_A_NUMBER = frozenset("0123456789-.∞kMe")


class NumberBoard(Board):
    """A small cell's cursor covers its edges, and so would turn -13 into 13."""

    def paint(self, width: int, height: int) -> list[Line]:
        lines, scene = super().paint(width, height), self.scene
        if not (scene and scene.cursor and scene.figures):
            return lines
        self.scene = replace(scene, cursor=None)
        plain, self.scene = super().paint(width, height), scene
        return list(map(_uncovered, lines, plain))


def _uncovered(line: Line, plain: Line) -> Line:
    if line == plain:
        return line
    drawn = [(character, ink) for text, ink in line for character in text]
    under = "".join(text for text, _ in plain)
    if len(drawn) != len(under):
        return line
    return merged(
        [
            (lost, "coal/china bold") if lost != span[0] and lost in _OF_A_NUMBER else span
            for span, lost in zip(drawn, under, strict=True)
        ]
    )

"""Tables, as lines of styled text. Rich's `Table` takes too long to draw in every frame."""

from collections.abc import Container, Iterable, Sequence
from typing import TypeAlias

from rich.cells import cell_len

from hatter_tui.text.lines import Line, Span, left, right

Row: TypeAlias = Sequence[Span]


def styled(style: str, *texts: str) -> Line:
    """A row whose cells have one style."""
    return [(text, style) for text in texts]


def column_widths(rows: Sequence[Row], gap: int = 0) -> list[int]:
    return [gap + max(cell_len(text) for text, _ in column) for column in zip(*rows, strict=True)]


def table(rows: Iterable[Row], widths: Sequence[int], words: Container[int] = (0,)) -> list[Line]:
    """The columns of `words` are set to the left, and the others, of figures, to the right.

    A cell is clipped to its width, and one that has no width is left out.
    """
    return [
        [
            ((left if column in words else right)(text, width), style)
            for column, ((text, style), width) in enumerate(zip(row, widths, strict=False))
        ]
        for row in rows
    ]


def plain_table(rows: Iterable[Sequence[str]], words: Container[int] = (0,)) -> str:
    """For a command to print: each column is as wide as it needs."""
    cells = [styled("", *row) for row in rows]
    lines = table(cells, column_widths(cells), words)
    return "\n".join("  ".join(text for text, _ in line).rstrip() for line in lines)


def row_label(name: str, chosen: bool) -> Span:
    return (f"›{name}", "honey bold") if chosen else (f" {name}", "muted")

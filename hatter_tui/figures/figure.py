"""A figure: a title over some curves and maps, which is saved as a file or shown in a notebook."""

import io
import math
import warnings
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import IO, NamedTuple

from hatter_tui.errors import HatterError, import_extra
from hatter_tui.experiments.outputs import FileKind, check_output
from hatter_tui.figures.curves import draw_curves
from hatter_tui.figures.maps import Map, panels_of
from hatter_tui.figures.style import STYLE, Panel
from hatter_tui.files import replacing
from hatter_tui.text.curves import Curves

CREATOR = "Plotted by Hatter"  # in the metadata, by which a later plot knows it may replace this
LARGEST_FILE = 2**27  # bytes
FORMATS = ("png", "svg", "pdf")


def _is_ours(path: Path) -> bool:
    return path.stat().st_size < LARGEST_FILE and CREATOR.encode() in path.read_bytes()


FIGURE = FileKind("a plot that Hatter drew", _is_ours)


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def check_figure(path: Path | None, force: bool) -> None:
    """Fails before the work, not after it, if a figure was asked for."""
    if path is None:
        return
    if path.suffix[1:].lower() not in FORMATS:
        raise HatterError(f"Cannot draw {path}: its name must end in .png, .svg or .pdf.")
    import_extra("matplotlib", "plot")
    check_output(path, FIGURE, force)


class Figure(NamedTuple):
    title: str
    parts: Sequence[Curves | Map]

    def save(self, path: Path | str, *, force: bool = False) -> None:
        """Without `force` it replaces only an earlier plot."""
        check_figure(path := Path(path), force)
        with replacing(path) as stream:
            self._write(stream, path.suffix[1:].lower(), 150)

    def _repr_png_(self) -> bytes | None:
        if not can_draw():
            return None
        self._write(stream := io.BytesIO(), "png", 90)
        return stream.getvalue()

    def _write(self, stream: IO[bytes], kind: str, dpi: int) -> None:
        from matplotlib import figure, rc_context

        panels = [panel for part in self.parts for panel in _panels(part)]
        rows = _rows(panels)
        width = 8.0 if len(panels) == 1 else 12.0
        heights = [min(max(width / sum(p.aspect for p in row), 1.6), 4.4) + 0.55 for row in rows]
        with rc_context(STYLE), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of letters that the font lacks
            page = figure.Figure(figsize=(width, sum(heights) + 0.3), layout="constrained")
            page.suptitle(self.title, fontweight="bold", wrap=True)
            bands = page.subfigures(len(rows), squeeze=False, height_ratios=heights)[:, 0]
            for band, row in zip(bands, rows, strict=True):
                ratios = [panel.aspect for panel in row]
                places = band.subplots(1, len(row), squeeze=False, width_ratios=ratios)[0]
                for panel, axes in zip(row, places, strict=True):
                    panel.draw(axes)
            page.savefig(stream, format=kind, dpi=dpi, metadata={"Creator": CREATOR})


def _panels(part: Curves | Map) -> list[Panel]:
    return [Panel(partial(draw_curves, part), 1.7)] if isinstance(part, Curves) else panels_of(part)


def _rows(panels: Sequence[Panel]) -> list[Sequence[Panel]]:
    """As many as bring the whole nearest to the shape of a slide."""
    count = max(1, min(len(panels), round(math.sqrt(sum(each.aspect for each in panels) / 1.7))))
    each = -(-len(panels) // count)
    return [panels[at : at + each] for at in range(0, len(panels), each)]

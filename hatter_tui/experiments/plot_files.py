"""Curves as a picture file, through matplotlib."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hatter_tui.errors import HatterError, import_extra
from hatter_tui.experiments.outputs import FileKind
from hatter_tui.files import replacing
from hatter_tui.text.braille import Series, y_range_of

CREATOR = "Plotted by Hatter"  # in the metadata, by which a later plot knows it may replace this
LARGEST_FILE = 2**27  # bytes
FORMATS = ("png", "svg", "pdf")
# Okabe and Ito's colours, which colour-blind eyes tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", ":", "-.")


def _is_ours(path: Path) -> bool:
    return path.stat().st_size < LARGEST_FILE and CREATOR.encode() in path.read_bytes()


FIGURE = FileKind("a plot that Hatter drew", _is_ours)


def check_figure(path: Path) -> Any:
    """Fails before the work, not after it."""
    if path.suffix[1:].lower() not in FORMATS:
        raise HatterError(f"Cannot draw {path}: its name must end in .png, .svg or .pdf.")
    return import_extra("matplotlib.figure", "plot")


def write_figure(path: Path, title: str, series: Sequence[Series], y_label: str) -> None:
    figure = check_figure(path).Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for number, each in enumerate(series):
        lap, colour = divmod(number, len(COLOURS))
        style = {"color": COLOURS[colour], "linestyle": DASHES[lap % len(DASHES)]}
        axes.plot(each.x, each.y, label=each.name.replace("$", r"\$"), linewidth=1.2, **style)
        if each.band is not None:
            low, high = each.y - each.band, each.y + each.band
            axes.fill_between(each.x, low, high, color=style["color"], alpha=0.2, linewidth=0)
    bottom, top = y_range_of(series)
    axes.set(xlabel="episode", ylabel=y_label, ylim=(bottom, top + 0.05 * (top - bottom)))
    axes.set_title(title, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    with replacing(path) as stream:
        kind = path.suffix[1:].lower()
        figure.savefig(stream, format=kind, dpi=150, metadata={"Creator": CREATOR})

"""What the panels of a figure share: their colours and their type."""

from collections.abc import Callable
from typing import Any, NamedTuple

# Okabe and Ito's colours, which colour-blind eyes tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
INK, FAINT = "#222222", "#8a8a8a"
STYLE: dict[Any, Any] = {
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "text.parse_math": False,  # names are users' text
    "svg.fonttype": "none",
}


class Panel(NamedTuple):
    draw: Callable[[Any], None]  # on matplotlib's axes
    aspect: float  # the width over the height that suits it

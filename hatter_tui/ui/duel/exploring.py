"""The review of blind play: when each side explored, and what exploring and exploiting paid."""

from itertools import pairwise

import numpy as np

from hatter_tui.text.canvas import merged
from hatter_tui.text.lines import Line, left
from hatter_tui.text.numbers import counted
from hatter_tui.world.arrays import Bools, Floats

NAME = 12  # columns
EXPLORING, EXPLOITING = ("?", "lilac"), ("■", "mint")


def timeline(name: str, style: str, explored: Bools, paid: Floats, width: int) -> list[Line]:
    """A strip from the first step to the last, and its sums."""
    room = max(1, width - NAME)
    edges = np.arange(room + 1) * len(explored) // room
    shares = (explored[a : max(b, a + 1)].mean() for a, b in pairwise(edges))
    strip = merged([EXPLORING if share > 0.5 else EXPLOITING for share in shares])
    sums = [(" " * NAME, "")]
    for (sign, color), word, which in (
        (EXPLORING, "explored", explored),
        (EXPLOITING, "exploited", ~explored),
    ):
        steps, tea = counted(int(which.sum()), "step"), round(paid[which].sum())
        sums.append((f"{sign} {word} {steps}, tea {tea:,}   ", color))
    return [[(left(name, NAME), f"{style} bold"), *strip], sums]


def moral(yours: Bools, theirs: Bools, lead: float) -> str:
    """What most sets the two sides apart."""
    more = float(yours.mean() - theirs.mean())
    if yours.all():
        return "You were still searching when the steps ran out."
    if abs(more) < 0.1:
        return "You explored about as much as it did. The rest was where you looked, and luck."
    if more > 0:
        then = "and it paid off" if lead > 0 else "and had less time left to use what you found"
        return f"You explored more than it did, {then}."
    then = "and had longer to use what you knew" if lead > 0 else "and may have settled too soon"
    return f"You explored less than it did, {then}."

"""The review of blind play: when each side explored, and what exploring and exploiting paid."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hatter_tui.text.canvas import merged
from hatter_tui.text.lines import Line, left
from hatter_tui.text.numbers import counted, number
from hatter_tui.world.arrays import Bools, Floats

NAME = 12  # columns
KEY = "to explore is to try things; to exploit is to use the best one known"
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


def summary(explored: Sequence[Bools], paid: Sequence[Floats], lead: float) -> str:
    """What most sets the two sides apart. The person's comes first."""
    if explored[0].all():
        return "You were still searching when the steps ran out."
    more = float(explored[0].mean() - explored[1].mean())
    if not explored[1].all():
        yours, theirs = (tea[~steps].mean() for tea, steps in zip(paid, explored, strict=True))
        if lead < 0 and theirs > yours + 0.1 * abs(yours):
            rates = f"{number(theirs, 1)} a step, against your {number(yours, 1)}"
            return f"It found something better to exploit: {rates}."
    if abs(more) < 0.1:
        return "You explored about as much as it did. The rest was where you looked, and luck."
    if more > 0:
        then = "and it paid off" if lead > 0 else "and had less time left to use what you found"
        return f"You explored more than it did, {then}."
    then = "and had longer to use what you knew" if lead > 0 else "and may have settled too soon"
    return f"You explored less than it did, {then}."

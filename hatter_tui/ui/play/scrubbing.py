"""The timeline that shows after a rewind, and the stops along it."""

from bisect import bisect_left, bisect_right

from hatter_tui.game.rewind import Timeline
from hatter_tui.text.lines import Line

BEFORE, AFTER = 10, 38  # columns on either side of the slider
PRESSES = 20  # that take one through a whole run


def neighbour(timeline: Timeline, by: int) -> int:
    """The step that is one press earlier or later."""
    stops, now = _stops(timeline), timeline.game.steps
    at = bisect_left(stops, now) if by < 0 else bisect_right(stops, now) - 1
    return stops[min(max(at + by * max(1, len(stops) // PRESSES), 0), len(stops) - 1)]


def step_under(timeline: Timeline, x: int, width: int) -> int:
    stops, share = _stops(timeline), (x - BEFORE) / _length(width)
    return stops[round(min(max(share, 0), 1) * (len(stops) - 1))]


def slider(timeline: Timeline, width: int) -> Line:
    stops, now, length = _stops(timeline), timeline.game.steps, _length(width)
    at = round(length * bisect_left(stops, now) / max(1, len(stops) - 1))
    return [
        (" Rewound".ljust(BEFORE), "lilac bold"),
        ("━" * at + "●", "lilac"),
        ("─" * (length - at), "line"),
        (f" step {now:,} of {stops[-1]:,}", "text"),
    ]


def _length(width: int) -> int:
    return max(1, width - BEFORE - AFTER)


def _stops(timeline: Timeline) -> list[int]:
    """While the stages are few, every step between them is kept too."""
    stages = timeline.stages()
    if len(stages) > PRESSES:
        return stages
    first, last = stages[0], stages[-1]
    return sorted({first + (last - first) * press // PRESSES for press in range(PRESSES + 1)})

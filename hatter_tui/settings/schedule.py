"""A rate that is constant or decays, and the words for one."""

import math
import re
from typing import NamedTuple

CONSTANT, PER_VISIT, PER_ROOT_VISIT, PER_EPISODE, LINEAR, HALVING = range(6)

EXAMPLES = (
    '"1/n", "1/sqrt(n)", "1/episode", "1/n to 0.02", "1 to 0.1 over 500" '
    'or "1 to 0.1 halving every 100"'
)
_NUMBER = r"([0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?)"
_QUOTIENT = re.compile(rf"{_NUMBER} ?/ ?(n|sqrt\(n\)|episode)(?: to {_NUMBER})?")
_GLIDE = re.compile(rf"{_NUMBER} to {_NUMBER} (over|halving every) {_NUMBER}(?: episodes)?")
_KINDS = {
    "n": PER_VISIT,
    "sqrt(n)": PER_ROOT_VISIT,
    "episode": PER_EPISODE,
    "over": LINEAR,
    "halving every": HALVING,
}


class Schedule(NamedTuple):
    kind: int
    start: float
    end: float
    span: float  # the episodes of a glide, or the numerator of a quotient


def parse_schedule(value: float | str, highest: float = 1.0) -> Schedule | None:
    """The schedule that a number or some words describe. A quotient is capped at `highest`."""
    if not isinstance(value, str):
        return Schedule(CONSTANT, float(value), float(value), 1.0)
    words = "1/sqrt(n)" if value == "glie" else value
    if found := _QUOTIENT.fullmatch(words):
        numerator = float(found[1])
        return Schedule(_KINDS[found[2]], min(numerator, highest), float(found[3] or 0), numerator)
    if (found := _GLIDE.fullmatch(words)) and float(found[4]) > 0:
        return Schedule(_KINDS[found[3]], float(found[1]), float(found[2]), float(found[4]))
    return None


def counts_visits(schedule: Schedule) -> bool:
    return PER_VISIT <= schedule.kind <= PER_ROOT_VISIT


def rate(schedule: Schedule, episodes: int, visits: int) -> float:
    """The rate after so many whole episodes, on this visit (1 for the first)."""
    kind, start, end, span = schedule
    if start == end:
        return start
    if kind == LINEAR:
        return end if episodes >= span else start + (end - start) * episodes / span
    if kind == HALVING:
        return end + (start - end) * math.exp(-math.log(2.0) * min(episodes / span, 1000.0))
    divisor = float(episodes + 1 if kind == PER_EPISODE else visits)
    if kind == PER_ROOT_VISIT:
        divisor = math.sqrt(divisor)
    return max(end, min(start, span / divisor))

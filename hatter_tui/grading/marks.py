"""What grading a file gives."""

from collections.abc import Sequence
from typing import NamedTuple


class Outcome(NamedTuple):
    check: str
    fault: str = ""  # none if it passed


class Mark(NamedTuple):
    """A point for each check that was passed."""

    file: str
    passed: bool
    points: int
    out_of: int
    message: str
    checks: dict[str, bool]


def mark_of(file: str, checks: Sequence[str], outcomes: Sequence[Outcome], error: str = "") -> Mark:
    """Checks that an `error` kept it from have no outcome, and no point."""
    results = dict.fromkeys(checks, False) | {each.check: not each.fault for each in outcomes}
    faults, last = [each.fault for each in outcomes if each.fault], checks[-1]
    words = [*faults[:1], *[error] * bool(error)] or ["Right on every check."]
    if faults and not error and last == LEARNING and len(faults) > (not results[last]):
        words.append("It learns all the same." if results[last] else "It fails by itself too.")
    passed = all(results.values())
    return Mark(file, passed, sum(results.values()), len(results), " ".join(words), results)


LEARNING = "learning"  # the name of a learner's last check

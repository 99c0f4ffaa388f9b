"""The process that grades one file. It writes a line of JSON for each check, and for an error."""

import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hatter_tui.errors import HatterError
from hatter_tui.grading.learners import grade_learner
from hatter_tui.grading.marks import Outcome
from hatter_tui.grading.planners import grade_planner
from hatter_tui.learners.own_planner import Planner
from hatter_tui.learners.own_rule import is_rule_file, learner_from_command_line, load_rule

MOST_WRITTEN = 2**26  # bytes in a file


def outcomes_of(file: str, method: str, plans: bool, settings: dict[str, Any]) -> Iterator[Outcome]:
    if plans:
        return grade_planner(Planner(file), Planner(method) if is_rule_file(method) else None)
    return grade_learner(load_rule(file), learner_from_command_line(method), settings)


def _limit(seconds: int, megabytes: int) -> None:
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS not all
        import resource

        signal.alarm(seconds + 2)  # in case whoever would stop it has gone
        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_WRITTEN, MOST_WRITTEN))
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


def main(results: str, limits: list[int], job: list[Any]) -> None:
    with Path(results).open("w", encoding="utf-8", buffering=1) as stream:
        _limit(*limits)
        try:
            for outcome in outcomes_of(*job):
                print(json.dumps(outcome), file=stream)
        except BaseException as error:
            words = str(error) if isinstance(error, HatterError) else repr(error)
            if "MemoryError" in words:
                words = f"It needs more than {limits[1]:,} MB of memory. {words}"
            print(json.dumps(["", words[:1000]]), file=stream)
    os._exit(0)  # the file may have left threads running


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))

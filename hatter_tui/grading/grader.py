"""Grades many files, each in a process of its own, with limits on its time and memory."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.grading import learners, planners
from hatter_tui.grading.marks import Mark, Outcome, mark_of
from hatter_tui.learners.own_rule import is_rule_file, learner_from_command_line
from hatter_tui.learners.program import Program
from hatter_tui.learners.registry import resolve
from hatter_tui.settings.specs import setting_names, split_spec
from hatter_tui.text.printable import printable
from hatter_tui.threads import Progress, do_nothing, usable_cores

METHODS = (*learners.METHODS, "value-iteration")
SECONDS, MEGABYTES = 10, 1024  # for one file


def grade(
    method: str,
    files: str | Path | Sequence[str | Path],
    seconds: int = SECONDS,
    progress: Progress = do_nothing,
) -> list[Mark]:
    """`method` is a built-in one or a teacher's file, perhaps with settings: `mc:alpha=0.5`."""
    files = [files] if isinstance(files, str | Path) else files
    if not all(isinstance(each, str | Path) for each in files):
        raise HatterError("Only files can be graded, since each runs in a process of its own.")
    grader, marks = _grader_for(method, seconds), list[Mark]()
    with ThreadPoolExecutor(usable_cores()) as pool:
        try:
            for mark in pool.map(grader.mark, map(str, files)):
                marks.append(mark)
                progress(len(marks) / len(files))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    return marks


@dataclass(frozen=True)
class _Grader:
    method: str
    plans: bool
    settings: dict[str, Any]
    seconds: int

    def mark(self, file: str) -> Mark:
        path, outcomes = Path(file).absolute(), []
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (results := Path(folder, "results")).touch()
            (work := Path(folder, "work")).mkdir()
            job = [str(path), self.method, self.plans, self.settings]
            status = self._run(json.dumps([str(results), [self.seconds, MEGABYTES], job]), work)
            with suppress(OSError, ValueError, TypeError):  # it may be stopped in mid-line
                for line in results.read_text("utf-8").splitlines():
                    outcomes.append(Outcome(*json.loads(line)))
        names, done = (
            planners.NAMES if self.plans else learners.NAMES,
            [o for o in outcomes if o[0]],
        )
        error = "".join(each.fault for each in outcomes if not each.check)
        if not error and len(done) < len(names):
            error = f"It exited or crashed before it was graded (status {status})."
            if status is None:
                error = f"It was stopped after {self.seconds} seconds."
                error += " Does a loop never end, or a list only grow?"
        error = error.replace(str(path), path.name).replace("\n    ", " The line is: ")
        error = printable(" ".join(error.split()))
        return mark_of(file, names, done, error)

    def _run(self, job: str, folder: Path) -> int | None:
        """Gives the worker's exit status, or None if it ran out of time."""
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        lean = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2", "MPLBACKEND": "agg"}
        command = [sys.executable, "-m", "hatter_tui.grading.worker", job]
        options = {"cwd": folder, "env": os.environ | lean, "start_new_session": True, **quiet}
        with subprocess.Popen(command, **options) as process:
            try:
                return process.wait(self.seconds)
            except subprocess.TimeoutExpired:
                return None
            finally:
                process.kill()
                with suppress(AttributeError, OSError):  # and whatever it started
                    os.killpg(process.pid, signal.SIGKILL)


def _grader_for(spec: str, seconds: int) -> _Grader:
    name, parts = split_spec(spec)
    is_file = is_rule_file(name)
    if not is_file and (name := name.lower()) not in METHODS:
        hint = did_you_mean(name, METHODS) or f" Give {', '.join(METHODS)}, or your own file."
        raise HatterError(f'Hatter cannot grade "{name}".{hint}')
    names = Program(Path(name)).names if is_file else set()
    plans = name == "value-iteration" or ("plan" in names and "update" not in names)
    keys = setting_names(parts)
    given = dict(zip(keys, parts[1::2], strict=True))
    if plans and given:
        raise HatterError("A planner has no settings.")
    if given:
        known = resolve(learner_from_command_line(name), given)
        given = {key: known[key] for key in given}
    grader = _Grader(name, plans, given, seconds)
    if not is_file:
        return grader
    grader = replace(grader, method=str(Path(name).absolute()))
    if not (own := grader.mark(name)).passed:
        raise HatterError(f"{name} cannot be the standard, since it fails itself. {own.message}")
    return grader

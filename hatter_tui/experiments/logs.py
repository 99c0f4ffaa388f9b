"""Fitting a log that comes with no level. Its states and actions are those that it names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.errors import HatterError
from hatter_tui.experiments.csv_cells import folded, quoted, whole
from hatter_tui.experiments.experience_csv import (
    STEP_COLUMNS,
    Header,
    StepReader,
    opened_log,
)
from hatter_tui.experiments.fitting import fit
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.offline.fit import Fit
from hatter_tui.levels.format.diagnostics import listed
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level
from hatter_tui.levels.registry import LEVEL
from hatter_tui.text.printable import printable
from hatter_tui.threads import Progress
from hatter_tui.world import MAX_ACTIONS, MAX_STATES, Bools, Floats, Ints
from hatter_tui.world.build import check_size, world_from_arrays
from hatter_tui.world.names import Repeated

ENDED = -1  # as a next state, until the states are counted
_NUMBER = re.compile(r"-?[0-9]{1,12}(?:\.[0-9]+)?")


class LogAlone(NamedTuple):
    level: Level  # only its names, sizes and gamma mean anything
    experience: Experience
    remarks: list[str]  # what had to be assumed, or looks wrong


@dataclass(frozen=True, eq=False)
class LogFit(Fit):
    """The names say what the rows and columns of its arrays are."""

    state_names: Sequence[str] = field(kw_only=True)
    action_names: Sequence[str] = field(kw_only=True)
    values: Floats = field(kw_only=True)  # NaN where the log has no step from a state
    policy: Floats = field(kw_only=True)


def fit_log(
    log: LogAlone, learner: str, settings: Settings, progress: Progress | None = None
) -> LogFit:
    world = log.level.world
    found = fit(log.level, log.experience, learner, settings, progress=progress)
    learned = Knowledge.of_fit(world, found, found.q)
    return LogFit(
        **vars(replace(found, note=" ".join([found.note, *log.remarks]))),
        state_names=world.state_names,
        action_names=world.action_names[0],
        values=learned.values,
        policy=learned.policy,
    )


def read_log(path: object, gamma: float | None) -> LogAlone:
    if not isinstance(path, str | Path):
        raise HatterError("Give a level and its experience, or the path of a CSV file alone.")
    path = Path(path)
    with opened_log(path, STEP_COLUMNS) as (header, lines):
        reader = _LogReader(path, header)
        steps = reader.read(lines)
    if not len(steps.state):
        raise HatterError(f"{path}: there are no steps under the header.")
    names, remarks = list(reader.state_numbers.numbers), []
    kept = np.ones(len(names), np.bool_)
    if "ended" not in header.places:
        kept = _not_endings(steps, reader.truncated, len(names))
        if endings := [quoted(names[at]) for at in np.flatnonzero(~kept)]:
            remarks.append(
                "No column says where episodes end, so a state that the log never leaves is taken "
                f"for an ending, worth 0: {listed(endings, 5)}."
            )
    states, state_of = _in_order(names, np.flatnonzero(kept))
    moves = list(reader.action_numbers.numbers)
    actions, action_of = _in_order(moves, np.arange(len(moves)))
    check_size(len(states), len(actions), 0)
    numeric = all(map(_NUMBER.fullmatch, states))
    world = world_from_arrays(
        np.arange(len(states))[:, None],
        np.arange(len(actions)),
        next_state=0,
        ended=True,
        gamma=LEVEL["gamma"].default if gamma is None else gamma,
        state_names=states,
        action_names=Repeated(tuple(actions), len(states)),
        coordinates=list(map(float, states)) if numeric else None,
    )
    after = state_of[steps.next_state]
    cut = steps.cut & (after != world.end)
    data = Experience(state_of[steps.state], action_of[steps.action], steps.reward, after, cut)
    remarks += _doubts(states, actions, len(steps.state))
    return LogAlone(level_from_world(world, printable(path.name), look="table"), data, remarks)


def _not_endings(steps: Experience, truncated: Ints, count: int) -> Bools:
    """The states that are acted from, or where play was only cut off."""
    kept = np.zeros(count + 1, np.bool_)
    kept[steps.state] = kept[steps.next_state[truncated]] = True
    return kept[:-1]


def _in_order(names: list[str], kept: Ints) -> tuple[list[str], Ints]:
    """The kept names, numbers first, and each one's new place. All others get the place after."""

    def rank(at: int) -> tuple[float, str]:
        return float(names[at]) if _NUMBER.fullmatch(names[at]) else np.inf, names[at]

    order = sorted(kept.tolist(), key=rank)
    places = np.full(len(names) + 1, len(order), np.int32)
    places[order] = np.arange(len(order))
    return [names[at] for at in order], places


def _doubts(states: list[str], actions: list[str], steps: int) -> list[str]:
    doubts = []
    for names in states, actions:
        first: dict[str, str] = {}
        pairs = ((first.setdefault(folded(name).rstrip("."), name), name) for name in names)
        words = [quoted(name) for name in names if not _NUMBER.fullmatch(name)]
        if twins := next((pair for pair in pairs if pair[0] != pair[1]), None):
            doubts.append(f"{' and '.join(map(quoted, twins))} look alike, and are kept apart.")
        elif 0 < len(words) < len(names) / 2:
            doubts.append(f"Among names that are numbers, the log has {listed(words, 5)}.")
    if len(states) > max(100, 0.9 * steps):
        doubts.append("Almost no state comes twice. If they are measurements, put them in bins.")
    return doubts


class _Numbering:
    """Gives each name a number when it is first seen."""

    def __init__(self, most: int, what: str) -> None:
        self.numbers: dict[str, int] = {}
        self._most, self._what = most, what
        self.of = lru_cache(most)(self._number)

    def _number(self, text: str, column: str) -> int:
        if not (name := whole(printable(unicodedata.normalize("NFC", text.strip())))):
            raise HatterError(f"{column} is blank.")
        if len(self.numbers) == self._most and name not in self.numbers:
            limit = f"the limit is {self._most:,} {self._what}"
            raise HatterError(f"{quoted(name)} is one too many: {limit}.")
        return self.numbers.setdefault(name, len(self.numbers))


class _LogReader(StepReader):
    GIVING_UP = "The rest was not read."

    def __init__(self, path: Path, header: Header) -> None:
        super().__init__(path, header)
        self.state_numbers = _Numbering(MAX_STATES, "states")
        self.action_numbers = _Numbering(MAX_ACTIONS, "different actions")

    @property
    def truncated(self) -> Ints:
        return np.flatnonzero(self.steps[3::4])

    def _step(self, here: str, move: str, there: str, ended: bool | None) -> tuple[int, int, int]:
        state, action = self.state_numbers.of(here, "state"), self.action_numbers.of(move, "action")
        if ended or (ended is None and not there.strip()):
            return state, action, ENDED
        return state, action, self.state_numbers.of(there, "next_state")

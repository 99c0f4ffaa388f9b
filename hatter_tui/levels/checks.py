"""Checks of a built level: returns that have no finite value, and what its own kind looks for."""

from typing import TYPE_CHECKING

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.learners.forest import point_features
from hatter_tui.learners.registry import REGISTRY, check_suited, learners_for, resolve
from hatter_tui.levels.format.diagnostics import Problem, Report
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import find_measure
from hatter_tui.levels.reach import can_end, reachable
from hatter_tui.levels.registry import kind_of
from hatter_tui.world import World

if TYPE_CHECKING:
    from hatter_tui.solvers.exact import Solution


def check_level(level: Level, report: Report) -> None:
    before = len(report.found)
    kind_of(level).check(level, report)
    if level.world.simulator:
        _check_learners(level, report)
    elif level.world.gamma == 1:
        for stage in (level.at(0, step) for step in (0, *level.world.changes_at)):
            if len(report.found) == before and not _plainly_finite(stage):
                _check_returns(stage.world, report)
    report.stop_if_wrong()


def find_warnings(level: Level, solution: "Solution | None" = None) -> list[Problem]:
    """What is allowed, but probably not meant. Pass the solution if it is at hand."""
    kind_of(level).warn(level, solution, report := Report(level.source, level.path))
    return report.located()


def _check_learners(level: Level, report: Report) -> None:
    """Its own settings must let each learner that can play here begin."""
    try:
        find_measure(level.measure, level.world)
    except HatterError as error:
        report.add(("measure",), str(error))
    try:
        check_suited(REGISTRY[level.learner], level.world)
    except HatterError as error:
        report.add(("learner",), str(error))
    for learner in learners_for(level.world):
        try:
            point_features(level.world, resolve(learner, None, level.settings))
        except HatterError as error:
            report.add(("settings",), f"For {learner.name}: {error}")
            break


def _plainly_finite(level: Level) -> bool:
    """The usual case, far quicker to see: nothing pays twice, and there is always a way out."""
    world = level.world
    paying = np.flatnonzero(world.reward > 0)
    once = (world.next_state[paying] == world.end) | level.layout.pays_once(paying)
    return bool(once.all() and ((ends := can_end(world)).all() or ends[reachable(world)].all()))


def _check_returns(world: World, report: Report) -> None:
    from hatter_tui.solvers.undiscounted import unbounded_states

    unbounded = world.starts[unbounded_states(world)[world.starts]]
    if len(unbounded):
        gamma = "gamma = 1" if report.source.gamma is None else "--gamma 1"
        report.add(
            ("gamma",),
            f'With {gamma} the best return from "{world.state_names[unbounded[0]]}" is not finite '
            "or has no limit, since rewards or costs go on for ever. Use a gamma below 1, or let "
            "every episode end and no loop pay.",
        )

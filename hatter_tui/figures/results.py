"""The figure of each kind of result. The results that the API gives draw themselves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.errors import HatterError
from hatter_tui.experiments.comparison import Plan, Standing
from hatter_tui.experiments.prediction import Prediction
from hatter_tui.experiments.sweeps import Measured, against, over_time
from hatter_tui.experiments.training import Trained
from hatter_tui.figures.figure import Figure
from hatter_tui.figures.maps import Map
from hatter_tui.learners.offline.fit import Fit
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import MEASURES
from hatter_tui.solvers.exact import Solution
from hatter_tui.text.braille import Series
from hatter_tui.text.curves import Curves
from hatter_tui.text.numbers import counted
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world import Floats

SWEEPS = (1, 2, 3, 32)  # of value iteration, that are drawn as its stages
MOST_STAGES = 4


class Look(NamedTuple):
    """How curves are drawn."""

    against: str | None = None  # a setting that was swept
    smooth: int | None = None
    log_y: bool = False
    y_range: tuple[float, float] | None = None

    def curves(self, measured: Measured, unit: str) -> Curves:
        found = against(measured, unit, self.against) if self.against else over_time(measured, unit)
        return self.applied(found)

    def applied(self, found: Curves) -> Curves:
        if self.log_y and not any((each.y > 0).any() for each in found.series):
            raise HatterError(f"{found.y_label} is never above 0, so it has no logarithmic scale.")
        smoothing = self.smooth or found.smoothing
        return found._replace(smoothing=smoothing, log_y=self.log_y, y_range=self.y_range)


def comparison_figure(plan: Plan, standings: Sequence[Standing], look: Look) -> Figure:
    measured = ([(s.entrant, s.curves[each.name]) for s in standings] for each in plan.measures)
    return Figure(plan.title, [look.curves(each, plan.unit) for each in measured])


def prediction_figure(
    level: Level, exact: Floats, found: Sequence[Prediction], look: Look
) -> Figure:
    """The errors, and beside them the first method's estimates as they near the truth."""
    first, errors = found[0], look.curves([(each.entrant, each.curve) for each in found], "episode")
    stages = np.unique(
        first.episodes.searchsorted(first.episodes[-1] * np.array([0, 0.01, 0.1, 1]))
    )
    earlier = [
        Map(level, first.history[at], title=counted(first.episodes.item(at), "episode"))
        for at in stages
    ]
    values = Map(
        level, exact, title="exact", earlier=earlier, value_label=f"V by {first.entrant.label}"
    )
    if not level.layout.diagrams(level.world, 0)[0].has_lines:
        values = Map(level, first.values, title=f"V by {first.entrant.label}")
    title = f"{level.name}: mean of {counted(first.curve.points.runs, 'seed')}"
    return Figure(title, [errors] if look.against else [values, errors])


def solution_figure(level: Level, solution: Solution, earlier: Sequence[Map] = ()) -> Figure:
    shown = Map(
        level,
        solution.values,
        solution.best,
        "final" * bool(earlier),
        earlier=earlier,
        q=solution.q,
    )
    return Figure(f"{level.name}: the best policy and its values", [shown])


def stages_of(level: Level, method: str, progress: Progress = do_nothing) -> list[Map]:
    """The first policies of policy iteration, or some sweeps of value iteration."""
    from hatter_tui.solvers.stepwise import DynamicProgramming

    planner, found = DynamicProgramming(level.world, method), list[Map]()
    while len(found) < MOST_STAGES and not (report := planner.step()).converged:
        progress(len(found) / MOST_STAGES)
        values, chosen = planner.values.copy(), planner.policy > 0
        if report.phase == "improvement":
            found.append(Map(level, values, chosen, f"policy {planner.improvements}"))
        elif report.phase == "sweep" and planner.sweeps in SWEEPS:
            found.append(Map(level, values, chosen, f"sweep {planner.sweeps}"))
    return found


def knowledge_map(level: Level, known: Knowledge, title: str = "") -> Map:
    return Map(level, known.values, known.arrows, title, q=known.q)


def training_figure(level: Level, label: str, run: Trained, look: Look | None = None) -> Figure:
    level, (episodes, scores) = level.at(run.seed, run.steps), run.score.curve()
    series = [Series("", run.episodes - run.score.episodes + episodes, scores)]
    curve = Curves(series, "episode", MEASURES[level.world.score_word].title, smoothing=None)
    curve = look.applied(curve) if look else curve
    parts: list[Curves | Map] = [knowledge_map(level, run.knowledge), *[curve] * (len(scores) > 1)]
    return Figure(
        f"{level.name}: {label} after {counted(run.steps, 'step')}, seed {run.seed}", parts
    )


def fit_figure(level: Level, fit: Fit) -> Figure:
    shown = knowledge_map(level, Knowledge.of_fit(level.world, fit, fit.q))
    return Figure(f"{level.name}: fitted to {counted(fit.samples, 'step')}", [shown])


class Drawn:
    """A notebook shows it as its figure."""

    def figure(self) -> Figure:
        raise NotImplementedError

    def plot(self, path: Path | str, *, force: bool = False, **look: Any) -> None:
        self.figure(**look).save(path, force=force)

    def _repr_png_(self) -> bytes | None:
        return self.figure()._repr_png_()


@dataclass(frozen=True, eq=False, kw_only=True)
class Solved(Drawn, Solution):
    level: Level

    def figure(self) -> Figure:
        return solution_figure(self.level, self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Learned(Drawn, Trained):
    level: Level
    label: str

    def figure(self, **look: Any) -> Figure:
        return training_figure(self.level, self.label, self, Look(**look))


@dataclass(frozen=True, eq=False, kw_only=True)
class Predicted(Drawn, Prediction):
    level: Level
    exact: Floats = field(repr=False)

    def figure(self, **look: Any) -> Figure:
        return prediction_figure(self.level, self.exact, [self], Look(**look))


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted(Drawn, Fit):
    level: Level

    def figure(self) -> Figure:
        return fit_figure(self.level, self)


class Compared(Drawn, list[Standing]):
    def __init__(self, plan: Plan, standings: Iterable[Standing]) -> None:
        super().__init__(standings)
        self.plan = plan

    def figure(self, **look: Any) -> Figure:
        return comparison_figure(self.plan, self, Look(**look))

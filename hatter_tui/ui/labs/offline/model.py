"""The model of the offline lab: one data set, and the fits that were made of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.errors import HatterError
from hatter_tui.experiments.collecting import collect
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.experience_csv import read_experience
from hatter_tui.experiments.fitting import FIT_SETTINGS, fit, judge_fit
from hatter_tui.experiments.judging import Judgement
from hatter_tui.experiments.seeds import Budget
from hatter_tui.game.controls import Controls
from hatter_tui.learners.features import SIZE_SETTINGS, LinearQ, make_features
from hatter_tui.learners.offline.fit import Fit, Iteration
from hatter_tui.learners.registry import REGISTRY, active, resolve
from hatter_tui.levels.level import Level
from hatter_tui.ui.labs.model import LabModel
from hatter_tui.ui.labs.policies import POLICIES, policy_of
from hatter_tui.world import Floats, Ints

STEPS = 5_000  # collected, unless a number is given
MOST_FITS = 8
NEAR_ENOUGH = 0.05  # a share of the best value
_PLAYED = ("the play so far", "your moves")
_LABELS = {"lspi": "LSPI", "fqi": "FQI", "q-learning": "Q-learning"}


@dataclass(frozen=True)
class DataSet:
    origin: str
    steps: Experience
    counts: Ints  # shaped like a Q-table

    def tries(self, states: Ints | range) -> Floats:
        """NaN for none."""
        return np.where(self.counts[states], self.counts[states], np.nan)


@dataclass(frozen=True)
class FitStage:
    """One iteration of a fit, and what its greedy policy is really worth."""

    at: int  # in the fit's history
    iteration: Iteration
    knowledge: Knowledge
    greedy: Judgement


@dataclass(eq=False)
class FitResult:
    entrant: Entrant
    fit: Fit
    greedy: Judgement
    stage: FitStage  # the one on show
    feature: tuple[int, Floats] = field(default_factory=lambda: (-1, np.zeros(0)))  # on show

    @property
    def has_features(self) -> bool:
        """Other than a table's, whose weights are just Q."""
        return self.fit.generalises and self.fit.weights is not None

    @property
    def name(self) -> str:
        settings = active(self.entrant.settings)
        using = settings.get("features") or settings.get("regressor") or ""
        if using in SIZE_SETTINGS:
            using = f"{using.replace('nomial', '')} {settings[SIZE_SETTINGS[using]]}"
        return f"{self.entrant.label} {using}".strip()


class OfflineModel(LabModel):
    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.data: DataSet | None = None
        self.trials: list[FitResult] = []
        self.trial: FitResult | None = None  # the one on show
        # A replay chooses its step size and its first Q from the data, unless it is told them.
        self.entrants = [
            Entrant(
                _LABELS[name], REGISTRY[name], resolve(REGISTRY[name], None, level.settings, own)
            )
            for name, own in FIT_SETTINGS.items()
        ]
        self._usual = {name: self.entrants[-1].settings[name] for name in ("alpha", "initial_q")}
        if self.world.is_continuous:  # where there is no table to replay into
            self.entrants.pop()
        fits = [each.learner.name for each in self.entrants if each.learner.fit]
        self.method = min((at for at, name in enumerate(fits) if name in level.settings), default=0)
        self._collections = 0
        # Random play seldom finds a simulator's goal, and a fit needs some endings.
        self.usual_steps = (
            STEPS
            if not self.world.simulator or len(level.falls)
            else max(STEPS, 20 * self.world.max_steps)
        )

    def prepare(self) -> None:
        if not self.world.simulator:
            super().prepare()

    @property
    def best(self) -> float | None:
        """The most that a policy can be worth, or the goal of a simulated level."""
        return self.level.layout.target if self.world.simulator else self.solution.start_value

    def collect(self, name: str, steps: int, controls: Controls | None = None) -> None:
        """Each collection has the next seed."""
        policy = policy_of(name, self.world, controls, self.progress)
        chunks = list(collect(self.world, policy, Budget(steps), self._collections, self.progress))
        self._collections += 1
        self._use(POLICIES[name], Experience.joined(chunks))

    def take_play(self, controls: Controls, own_only: bool) -> None:
        with controls.held() as game:
            steps = game.history.experience(own_only=own_only)
        origin = _PLAYED[own_only]
        had = self.data
        if not (
            had
            and had.origin == origin
            and all(map(np.array_equal, (*steps, steps.points), (*had.steps, had.steps.points)))
        ):
            self._use(origin, steps)

    def catch_up(self, controls: Controls) -> None:
        """The fit on show is made again of the new data."""
        if self.data and self.data.origin in _PLAYED:
            fitted = self.trial is not None
            self.take_play(controls, self.data.origin == _PLAYED[True])
            if fitted and self.trial is None:
                self.fit()

    def load(self, path: Path) -> None:
        self._use(path.name, read_experience(path, self.level))

    def fit(self) -> None:
        """With the chosen method. With no data, it collects some first."""
        if self.data is None:
            self.collect("random", self.usual_steps)
        assert self.data
        entrant = self.entrants[self.method]
        given = self._given(entrant)
        for trial in self.trials:
            if (trial.entrant.label, self._given(trial.entrant)) == (entrant.label, given):
                self.trial = trial
                self.go_to(len(trial.fit.history) - 1)
                return
        name, steps = entrant.learner.name, self.data.steps
        found = fit(self.level, steps, name, given, keep=True, progress=self.progress)
        stage = self._stage(found, len(found.history) - 1)
        self.trial = FitResult(entrant, found, stage.greedy, stage)
        self.trials = [*self.trials[1 - MOST_FITS :], self.trial]

    def is_good(self, trial: FitResult) -> bool:
        best = self.best
        return best is None or trial.greedy.shown >= best - NEAR_ENOUGH * abs(best) - 1e-8

    def choose(self, by: int) -> None:
        """Another fit, whose settings the next one then starts from."""
        if self.trial:
            self.trial = self.trials[(self.trials.index(self.trial) + by) % len(self.trials)]
            self.method = list(FIT_SETTINGS).index(self.trial.entrant.learner.name)
            self.entrants[self.method] = self.trial.entrant

    def retune(self, changes: Mapping[str, Any]) -> None:
        entrant = self.entrants[self.method]
        self.entrants[self.method] = entrant._replace(settings={**entrant.settings, **changes})

    def advance(self, most: int) -> int:
        if (trial := self.trial) is None:
            return 0
        before = trial.stage.at
        self.go_to(min(before + most, len(trial.fit.history) - 1))
        return trial.stage.at - before

    def move(self, by: int) -> None:
        if self.trial:
            self.go_to(self.trial.stage.at + by)

    def go_to(self, at: int) -> None:
        """Past either end it goes round."""
        if trial := self.trial:
            trial.stage = self._stage(trial.fit, at % max(1, len(trial.fit.history)))

    def show_feature(self, by: int) -> None:
        if (trial := self.trial) and trial.has_features:
            held = trial.fit.held
            features = held.features if held else make_features(self.world, trial.entrant.settings)
            alone = np.zeros((features.size, 1))
            alone[at := (trial.feature[0] + by) % features.size] = 1.0
            trial.feature = at, LinearQ(features, alone).at(self.world.coordinates)[:, 0]

    def _given(self, entrant: Entrant) -> dict[str, Any]:
        settings = active(entrant.settings)
        return {name: value for name, value in settings.items() if self._usual.get(name) != value}

    def _stage(self, found: Fit, at: int) -> FitStage:
        history = found.history or [Iteration(found.iterations, found.q, found.weights)]
        knowledge = Knowledge.of_fit(self.world, found, history[at].q)
        greedy = judge_fit(self.world, found, history[at], self.progress)
        return FitStage(at, history[at], knowledge, greedy)

    def _use(self, origin: str, steps: Experience) -> None:
        self.progress(1.0)
        if not len(steps.state):
            raise HatterError(f"There are no steps in {origin}.")
        shape = self.world.real.shape
        pairs = steps.state.astype(np.int64) * shape[1] + steps.action
        counts = np.bincount(pairs, minlength=self.world.real.size).reshape(shape)
        self.trial, self.trials, self.data = None, [], DataSet(origin, steps, counts)

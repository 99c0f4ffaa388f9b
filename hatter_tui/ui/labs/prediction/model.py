"""The model of the prediction lab: four ways to estimate one policy's V from the same episodes."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import cast

import numpy as np

from hatter_tui.engine.lockstep import take_turns
from hatter_tui.engine.run import Run
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.prediction import Prediction, estimated, estimates, predict, split_error
from hatter_tui.experiments.score import with_point
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.statistics import RunningStats
from hatter_tui.game.controls import Controls
from hatter_tui.jit import Compile
from hatter_tui.learners.prediction import MONTE_CARLO, N_STEP_TD, TD0
from hatter_tui.learners.registry import resolve
from hatter_tui.levels.level import Level
from hatter_tui.solvers.evaluation import evaluate, never_ends
from hatter_tui.threads import each_with_progress
from hatter_tui.ui.labs.model import LabModel
from hatter_tui.ui.labs.policies import FROM_THE_GAME, policy_of
from hatter_tui.world import Floats

SEEDS = 100
STUDIED = 100, 10_000  # the fewest and most episodes that are repeated over many seeds
MOST_AT_ONCE = 1000  # episodes


@dataclass
class Estimation:
    policy_name: str
    policy: Floats
    exact: Floats
    never_ends: bool
    runs: list[Run]
    errors: list[tuple[float, ...]] = field(default_factory=list)  # episodes, then by method
    study: list[Prediction] | None = None  # over many seeds
    seeds: int = 0

    @property
    def episodes(self) -> int:
        return min(run.episodes for run in self.runs)

    @property
    def runs_long(self) -> bool:
        """Whether its episodes are so long that the cut at `max_steps` matters."""
        run = self.runs[0]
        return 4 * run.steps > run.world.max_steps * max(1, run.episodes)

    def values(self, method: int) -> Floats:
        """NaN where it has made no estimate."""
        return np.where(estimated(self.runs[method]), estimates(self.runs[method]), np.nan)


class PredictionModel(LabModel):
    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.entrants = [
            Entrant("MC 1/N", MONTE_CARLO, resolve(MONTE_CARLO)),
            Entrant("MC α", MONTE_CARLO, resolve(MONTE_CARLO, {"alpha": 0.1})),
            Entrant("TD(0)", TD0, resolve(TD0)),
            Entrant("n-step", N_STEP_TD, resolve(N_STEP_TD)),
        ]
        self.shown = self.seed = 0  # the method on the board

    def prepare(self) -> None:
        self.follow("random", None)

    def follow(self, name: str, controls: Controls | None) -> None:
        policy = cast(Floats, policy_of(name, self.world, controls, self.progress))
        exact = evaluate(self.world, policy, self.progress)
        runs = self._runs(policy, self.entrants)
        self.now = Estimation(name, policy, exact, never_ends(self.world, policy), runs)

    def catch_up(self, controls: Controls) -> None:
        name = self.now.policy_name
        if name in FROM_THE_GAME:
            policy = cast(Floats, policy_of(name, self.world, controls, self.progress))
            if not np.array_equal(policy, self.now.policy):
                self.follow(name, controls)

    def begin(self, entrants: list[Entrant], seed: int) -> None:
        now, self.seed = self.now, seed
        runs = self._runs(now.policy, entrants)
        self.entrants, self.now = entrants, replace(now, runs=runs, errors=[], study=None)

    def advance(self, most: int) -> int:
        now, before = self.now, self.now.episodes
        count, now.study = min(most, 1 + before // 64, MOST_AT_ONCE), None
        while take_turns(now.runs, partial(Run.advance, seconds=0.01), episodes=before + count):
            self.progress(0.0)
        found = RunningStats(np.array([estimates(run) for run in now.runs]))
        errors = split_error(found, now.exact, estimated(now.runs[0]))[0]
        now.errors = with_point(now.errors, (now.episodes, *errors.tolist()))
        return count

    def repeat(self, seeds: int) -> None:
        now, found = self.now, []
        if not now.episodes:
            self.advance(1)  # for `runs_long`
        budget = Budget(episodes=min(max(now.episodes, STUDIED[0]), STUDIED[1]))
        for each, progress in each_with_progress(self.entrants, self.progress):
            batch = SeedBatch(
                self.world, each, budget, range(self.seed, self.seed + seeds), now.policy
            )
            self.announce("Compiling, which only the first time needs", self.share)
            batch.warm_up()
            self.announce(f"Playing {each.label} on {seeds:,} seeds", self.share)
            found.append(predict(batch, now.exact, progress))
        now.seeds, now.study = seeds, found

    def shown_values(self, method: int) -> Floats:
        """After many seeds, their mean."""
        now, study = self.now, self.now.study
        return study[method].values if study else now.values(method)

    def _runs(self, policy: Floats, entrants: list[Entrant]) -> list[Run]:
        return [
            each.new_run(self.world, self.seed, Compile.IN_BACKGROUND, policy) for each in entrants
        ]

"""A race: two to four learners on one level, each given the same seed and as many steps."""

import time
from collections.abc import Callable, Sequence

import numpy as np

from hatter_tui.engine.history import History
from hatter_tui.engine.lockstep import take_turns
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.measures import Recorder
from hatter_tui.experiments.score import MILESTONES, Score
from hatter_tui.game.evaluator import Evaluation, Evaluator
from hatter_tui.game.game import Game
from hatter_tui.game.pacer import SLICE, Pacer
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.registry import REGISTRY, active, resolve
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import MEASURES, Measure
from hatter_tui.settings import SETTINGS
from hatter_tui.text.braille import Series
from hatter_tui.threads import OnError, do_nothing, reraise
from hatter_tui.world.routes import Route

FEWEST, MOST = 2, 4
# On the cliff, the default SARSA and Q-learning have found their paths by 15,000 steps.
DEFAULT_SPEED = 1_000
CURIOUS = {"kappa": 0.001}  # Dyna-Q+
LEAST_STRIDE = 64
SMOOTHING = 8  # milestones, and so about the last quarter of the episodes
LOGGED = 2**14  # steps, and so the most in a slice that has each step measured
TRAIL = 12  # steps
READABLE = 100  # steps a second, past which a trail would only flicker
VALUED = 50_000  # states, up to which the greedy policies are evaluated


class Lane:
    def __init__(
        self, entrant: Entrant, run: Run, evaluator: Evaluator, measure: Measure, by_steps: bool
    ) -> None:
        self.entrant, self.run, self._evaluator, self._measure = entrant, run, evaluator, measure
        self.history, self.score = History(run.world, LOGGED), Score()
        recorded = [measure] * (not measure.is_staged)  # the evaluator takes the others
        self._recorder = Recorder(run, recorded, by_steps, MILESTONES[1:], self.history.log)
        self.trouble: str | None = None  # the error that put it out of the race

    @property
    def route(self) -> Route:
        return self._evaluator.routes.get(self.run, Route())

    @property
    def evaluation(self) -> Evaluation | None:
        return next(reversed(self._evaluator.evaluations(self.run)), None)

    @property
    def greedy_value(self) -> float | None:
        return latest.greedy_value if (latest := self.evaluation) else None

    @property
    def curve(self) -> Series:
        """A running mean, since single episodes would hide one curve behind another."""
        if not self._measure.is_staged:
            return Series(self.entrant.label, *self._recorder.curve(self._measure, SMOOTHING))
        found, error = self._evaluator.evaluations(self.run), self._measure.name == "error"
        x = np.array([max(each.steps, 1) for each in found])
        y = np.array([each.error if error else each.greedy_value for each in found])
        return Series(self.entrant.label, x, np.where(np.isfinite(y), y, np.nan))

    def advance(self, steps: int) -> None:
        try:
            returns = self._recorder.advance(steps)
        except HatterError as error:
            self.trouble = str(error)
        else:
            self.score = self.score.after(self.run.scores(returns))


class Race(Pacer):
    """`lanes` may be read at any time. `on_change` is called from its threads."""

    def __init__(
        self,
        level: Level,
        racers: Sequence[Entrant],
        seed: int = 0,
        compile: Compile = Compile.IN_BACKGROUND,
        on_change: Callable[[], object] = do_nothing,
        on_error: OnError = reraise,
    ) -> None:
        super().__init__(DEFAULT_SPEED, on_change, on_error)
        self.level, self.racers, self.seed, self.compile = level, list(racers), seed, compile
        self.lanes: list[Lane] = []  # until it has started
        self.evaluator = Evaluator(level.world, on_change, on_error, rest=20, routes=True)
        self.measure = MEASURES[level.measure]
        self._stride = LEAST_STRIDE  # steps that all can make in about one slice

    def trail(self, lane: Lane) -> list[int]:
        """Its last outcomes, while the race is slow enough to follow."""
        steps = TRAIL if self.paused or self.speed <= READABLE else 0
        return list(
            lane.history.last_outcomes(min(lane.run.position.episode_steps, steps)).tolist()
        )

    def restart(self, seeds_on: int = 0) -> None:
        """With the `racers` as they are now."""
        self.seed += seeds_on
        self.do(self.line_up)
        self.pause(False)
        if self.level.world.n_states <= VALUED or self.level.world.simulator:
            self.evaluator.solve()

    @property
    def by_steps(self) -> bool:
        return bool(self.level.compare_steps or self.measure.is_total or self.measure.is_staged)

    def measure_by(self, name: str) -> None:
        """It begins again, on the same seed."""
        self.measure = MEASURES[name]
        self.restart()

    def replace_racer(self, lane: int, *racers: Entrant) -> None:
        """With none, the lane is dropped. One past the last is added."""
        if list(racers) != self.racers[lane : lane + 1]:
            self.racers = [*self.racers[:lane], *racers, *self.racers[lane + 1 :]]
            self.restart()

    def pause(self, paused: bool | None = None, owed: float = 0.0) -> None:
        super().pause(paused, owed)
        self.do(self._ask_evaluator)

    def step(self) -> None:
        self.pause(True)
        self.do(lambda: self.play(1))

    def close(self) -> None:
        super().close()
        self.evaluator.close()

    def line_up(self) -> None:
        how = self.evaluator, self.measure, self.by_steps
        self.lanes = [
            Lane(each, each.new_run(self.level.world, self.seed, self.compile), *how)
            for each in labelled(self.racers, self.level)
        ]

    def play(self, steps: int) -> tuple[int, float]:
        """One slice each. The steps that it gives are those that all have made."""
        lanes = {lane.run: lane for lane in self.lanes if not lane.trouble}
        if not lanes:
            self.paused = True
            return 0, 0.0
        before, began = min(run.steps for run in lanes), time.perf_counter()
        goal = before + min(steps, self._stride)
        take_turns(lanes, lambda run, lacking, _: lanes[run].advance(lacking), goal)
        made = min(run.steps for run in lanes) - before
        pace = made / max(time.perf_counter() - began, 1e-6)
        self._stride = max(LEAST_STRIDE, int(min(2 * made, pace * SLICE)))
        self._ask_evaluator()
        # The interpreter holds the GIL, which the screen and the compiler need too.
        return made, 0.0 if all(run.kernel.fast and not run.refitter for run in lanes) else SLICE

    def _ask_evaluator(self) -> None:
        self.evaluator.ask(*(lane.run for lane in self.lanes if lane.run.steps), urgent=self.paused)


def usual_racer(learner: Learner, level: Level) -> Entrant:
    return Entrant(learner.title, learner, resolve(learner, None, level.settings))


def racer_of(run: Run) -> Entrant:
    return Entrant(run.learner.title, run.learner, dict(run.settings))


def first_racers(level: Level, game: Game | None = None) -> list[Entrant]:
    """SARSA and Q-learning, then the level's and the game's own, and a student's rule."""
    racers = {name: usual_racer(REGISTRY[name], level) for name in ("sarsa", "q-learning")}
    own = racers.setdefault(level.learner, usual_racer(REGISTRY[level.learner], level))
    if level.world.changes_at and "kappa" in own.settings:  # what such a level is there to show
        racers = {level.learner: own, "curious": own._replace(settings=own.settings | CURIOUS)}
    if not level.world.gamma and "actor" in own.settings:  # every rule is then the same
        racers = {level.learner: own, "ucb": own._replace(settings=own.settings | {"actor": "ucb"})}
    for run in game.runs.values() if game else ():
        if (game and run is game.run) or not run.learner.builtin:
            racers[run.learner.name] = racer_of(run)
    return list(racers.values())[:MOST]


def labelled(racers: Sequence[Entrant], level: Level) -> list[Entrant]:
    """Each is named with the settings that were changed, and numbered if that is not enough."""
    labels = []
    for _, learner, settings in racers:
        usual = usual_racer(learner, level).settings
        changed = [
            f"{SETTINGS[name].symbol or name}={value}"
            for name, value in active(settings).items()
            if value != usual[name]
        ]
        labels.append(" ".join([learner.title, *changed]))
    return [
        racer._replace(label=f"{label} #{number}" if labels.count(label) > 1 else label)
        for number, (label, racer) in enumerate(zip(labels, racers, strict=True), 1)
    ]


def on_another_level(racer: Entrant, before: Level, level: Level) -> Entrant:
    """What was chosen for it stays, and what the old level suggested gives way to the new one's."""
    usual = usual_racer(racer.learner, before).settings
    chosen = {name: value for name, value in racer.settings.items() if value != usual[name]}
    return racer._replace(settings=active(usual_racer(racer.learner, level).settings | chosen))

"""The exact answer to a level, found in the background, and how learners measure up to it."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.experiments.judging import GLANCE, ScoreEstimate, judge
from hatter_tui.experiments.measures import optimal_actions, rms_error
from hatter_tui.experiments.score import with_point
from hatter_tui.levels.reach import can_end
from hatter_tui.solvers.evaluation import policy_value
from hatter_tui.solvers.exact import Solution, solve
from hatter_tui.solvers.finite_horizon import par_of
from hatter_tui.threads import JobCancelledError, OnError, Progress, Worker, do_nothing, reraise
from hatter_tui.world import Bools, World
from hatter_tui.world.routes import Route, greedy_route

SMALL = 5_000  # states, up to which a learner is evaluated without being asked
LONGEST_ROUTE = 600
REST = 0.15  # seconds between two looks at the runs, at the least
LONGEST_COUNTED = 0.4  # seconds of one look that earn a rest: a longer one may have been compiling
PATIENCE = 0.5  # seconds, after which the evaluation of a long-gone policy is given up


class Evaluation(NamedTuple):
    steps: int
    episodes: int
    greedy_value: float  # exact and discounted; −∞ if the policy can circle for ever at a cost
    never_ends: bool
    best_share: float  # of the states, those in which every greedy action is a best one
    diverged: bool
    error: float  # root mean square of Q − Q* over the tried pairs; NaN if there are none
    tried: int  # pairs
    route: Route = Route()
    leading_out: int = 0  # states from which its arrows can lead to an ending. 0 in a large world
    estimate: ScoreEstimate | None = None  # if simulated. `greedy_value` is then its mean score


def evaluate_run(run: Run, solution: Solution, progress: Progress | None = None) -> Evaluation:
    episodes, steps, knowledge = run.episodes, run.steps, run.knowledge(fresh=False)
    error = rms_error(knowledge, solution.q)
    right = (optimal_actions(solution) | ~knowledge.greedy).all(axis=1)
    value = policy_value(run.world, knowledge.policy, progress)
    world, arrows, tried = run.world, knowledge.arrows, np.count_nonzero(knowledge.visits)
    route = greedy_route(world, arrows.__getitem__, LONGEST_ROUTE)
    small = world.n_states <= SMALL and world.can_end
    out = int(can_end(world, arrows.ravel()[world.pair_of_outcome]).sum()) if small else 0
    share, diverged = float(right.mean()), knowledge.diverged
    return Evaluation(steps, episodes, *value, share, diverged, error, int(tried), route, out)


def simulate_run(run: Run, progress: Progress | None = None) -> Evaluation:
    """Where there is no exact answer."""
    episodes, steps, tried = run.episodes, run.steps, int(np.count_nonzero(run.agent.visits))
    diverged = run.knowledge(fresh=False).diverged
    found = judge(run.world, run.greedy_policy(fresh=False), progress, GLANCE)
    facts = found.shown, found.never_ends, np.nan, diverged, np.nan, tried
    return Evaluation(steps, episodes, *facts, estimate=found.estimate)


def route_of(run: Run) -> Route:
    """It reads only the states along the way."""

    def arrows(state: int) -> Bools:
        return np.asarray(run.knowledge(np.array([state]), fresh=False).arrows[0])

    return Route() if run.world.simulator else greedy_route(run.world, arrows, LONGEST_ROUTE)


class Evaluator(Worker):
    """`solution` and `par` are None until `solve` has found them. Evaluations wait for them.

    A simulated world has neither, and its evaluations are estimates.
    """

    def __init__(
        self,
        world: World,
        on_change: Callable[[], object] = do_nothing,
        on_error: OnError = reraise,
        *,
        rest: float = 5,
        routes: bool = False,
    ) -> None:
        """It rests `rest` times as long as it evaluates. With `routes` it also follows those."""
        super().__init__(on_change, on_error)
        self.world = self._wanted = world
        self._rest, self._follows_routes = rest, routes
        self.solution: Solution | None = None
        self.par: float | None = None  # the best policy's mean score in an episode
        self.routes: WeakKeyDictionary[Run, Route] = WeakKeyDictionary()
        self._evaluations: WeakKeyDictionary[Run, list[Evaluation]] = WeakKeyDictionary()
        self._runs: Sequence[Run] = ()
        self._solving = self._ready = self._news = False
        self._next_look = self._next_evaluation = 0.0

    def solve(self) -> None:
        """Have the exact answer worked out, if that has not begun."""
        if not self._solving:
            self._solving = True
            self.do(self._solve)

    def follow(self, world: World) -> None:
        """Go over to another variant of its world."""
        if world is not self._wanted and world.variants and world.variants is self.world.variants:
            self._wanted = world
            self.do(self._solve)

    def ask(self, *runs: Run, urgent: bool = False) -> None:
        """Have the runs evaluated as they stand, soon. It is cheap to ask on every frame."""
        self._runs, idle, self._news = runs, not self._news, True
        for run in runs[:1]:
            self.follow(run.world)
        if urgent:
            self._next_evaluation = 0.0
        if idle:
            self.wake()

    def evaluations(self, run: Run) -> list[Evaluation]:
        """Over time, oldest first."""
        return [each for each in self._evaluations.get(run, ()) if each.steps <= run.steps]

    def _solve(self) -> None:
        if not (world := self._wanted).simulator:
            solution = solve(world, progress=self.check_cancelled)
            par = par_of(world, solution, self.check_cancelled)
            self.world, self.par, self.solution = world, par, solution
        self._ready = self._news = True

    def _between_jobs(self) -> float | None:
        now, ready = time.monotonic(), self._ready
        if not self._news or now < self._next_look:
            return self._next_look - now if self._news else None
        due = ready and now >= self._next_evaluation
        self._news = ready and not due
        for run in [each for each in self._runs if each.world is self.world]:
            if self._follows_routes:
                self.routes[run] = route_of(run)
                self.on_change()
            if due:
                self._evaluate(run)
        done = time.monotonic()
        self._next_look = done + REST
        if due:
            self._next_evaluation = done + self._rest * min(done - now, LONGEST_COUNTED)
        return REST

    def _evaluate(self, run: Run) -> None:
        """A run takes ever longer to double its steps, so some evaluation always gets to finish."""
        began, steps = time.monotonic(), run.steps

        def stop_if_gone(_: float) -> None:
            self.check_cancelled()
            gone = run not in self._runs or not steps <= run.steps <= 2 * steps
            if gone and time.monotonic() - began > PATIENCE:
                self._news = True
                raise JobCancelledError

        exact, before = self.solution, self._evaluations.get(run, [])
        now = evaluate_run(run, exact, stop_if_gone) if exact else simulate_run(run, stop_if_gone)
        self._evaluations[run] = with_point(before, now)
        if repr(before[-1:]) != repr([now]):  # in which NaN equals NaN
            self.on_change()

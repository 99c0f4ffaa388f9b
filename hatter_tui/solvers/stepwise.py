"""Dynamic programming as in the textbook, one visible step at a time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from hatter_tui.solvers.backups import ROUNDING
from hatter_tui.solvers.evaluation import evaluate
from hatter_tui.solvers.exact import AIM, solve
from hatter_tui.solvers.model import action_values, model_of
from hatter_tui.solvers.numerics.sweep_order import outward
from hatter_tui.solvers.ties import best_of, heading_for, row_max
from hatter_tui.solvers.undiscounted import LoopAnalysis
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Bools, Floats, Ints, Outcome, World
from hatter_tui.world.policies import TIE, uniform_over

Phase = Literal["sweep", "backup", "evaluation", "exact evaluation", "improvement"]

WATCHABLE = ("value-iteration", "policy-iteration", "async-dp")
EVALUATION_SWEEPS = 30  # at most, before the rest of an evaluation is solved in one step
VISIBLE = 1e-3  # a smaller change is not worth another evaluation sweep


@dataclass(frozen=True)
class Backup:
    """One state's update. `q[action]` is the sum of p × (reward + γ × value ahead)."""

    state: int
    action: int  # the best one, or in an evaluation the policy's likeliest
    outcomes: list[Outcome]  # of that action
    ahead: list[float]  # by outcome: the value of the next state, as it was read
    q: list[float]  # by action
    before: float  # V
    after: float


@dataclass(frozen=True, eq=False)
class StepReport:
    phase: Phase
    changed: Ints  # the states whose value changed, or in an improvement, whose policy did
    largest_change: float
    backup: Backup  # of the state that changed most
    converged: bool
    cycled: bool  # policy iteration came back to an earlier policy, and stopped


class DynamicProgramming:
    """Holds V, Q and π. Steps of any method, and steps by hand, may be mixed freely."""

    def __init__(self, world: World, method: str, policy: Floats | None = None) -> None:
        """`method` is one of `WATCHABLE`. The first policy is uniform, unless one is given."""
        self.world = world
        self.method = method
        self._model = model_of(world)
        self._free, self._safe = np.zeros_like(world.real), world.real
        self._first_values = np.zeros(world.n_states)
        if world.gamma == 1:
            self._prepare_for_loops()
        self._finite = np.isfinite(self._first_values)
        self._next_values = np.append(self._first_values, 0.0)
        self.values = self._next_values[:-1]
        self.q = np.where(world.real, self.values[:, None], -np.inf)
        self.policy = uniform_over(world.real) if policy is None else policy.astype(float)
        self.sweeps = self.backups = self.improvements = 0
        self._unsettle()

    def step(self) -> StepReport:
        """One sweep, one improvement or one backup, by the present `method`."""
        if self.method not in WATCHABLE:
            raise ValueError(f"{self.method!r} is not one of {WATCHABLE}")
        if self.method != self._stepping:
            self._unsettle(self.method)
        if self.method == "policy-iteration":
            return self._improve_all() if self._evaluated else self._evaluate()
        return self._sweep() if self.method == "value-iteration" else self._back_up_next()

    def take_sweep(self, values: Floats | None) -> StepReport:
        """The values of another's sweep, or None once it has stopped. Q and π follow them."""
        self.converged, everywhere = values is None, slice(0, self.world.n_states)
        if values is None:
            self._fill_q()
        else:
            self._look_ahead()
        self._act_greedily(everywhere)
        return self._store("sweep", everywhere, self.values.copy() if values is None else values)

    def update_q(self, state: int) -> StepReport:
        """Q(s, ·) from the values ahead, and V(s) as the policy's mean of it."""
        self._unsettle()
        here = self._look_ahead(state)
        return self._store("evaluation", here, self._policy_mean(here))

    def improve(self, state: int) -> StepReport:
        """π(s) greedy on Q(s, ·) as it stands, and V(s) as the best of it."""
        self._unsettle()
        here, before = slice(state, state + 1), self.policy[state].copy()
        values = self._act_greedily(here)
        changed = (self.policy[here] != before).any(axis=1)
        return self._store("improvement", here, values, changed)

    @np.errstate(all="ignore")
    def _prepare_for_loops(self) -> None:
        world, loops = self.world, LoopAnalysis(self._model, WorkMeter())
        self._free = loops.free.reshape(world.real.shape)
        self._safe = loops.safe.reshape(world.real.shape)
        self._first_values = loops.limits
        if (loops.free.any() or loops.swings) and world.reward.min() < 0 < world.reward.max():
            # A loop that costs nothing keeps any value that was too high, so start from below.
            exact = solve(world).values
            floor = np.floor(exact[np.isfinite(exact)].min(initial=0.0))
            self._first_values = loops.limits + np.where(loops.resting[:-1], 0.0, floor)

    def _unsettle(self, method: str | None = None) -> None:
        self.converged = self.cycled = self._evaluated = False
        self._stepping = method
        self._turn, self._pass_change, self._evaluation_sweeps = 0, 0.0, 0
        self._seen: set[int] = set()
        self._exact: Floats | None = None
        if method is not None:  # −inf from an earlier policy would never go away
            np.copyto(self.values, self._first_values, where=~np.isfinite(self.values))

    def _sweep(self) -> StepReport:
        everywhere = self._look_ahead()
        values = self._act_greedily(everywhere)
        self._settle_if_small(_change(self.values, values).max())
        return self._store("sweep", everywhere, values)

    @cached_property
    def _order(self) -> Ints:
        with np.errstate(all="ignore"):
            return np.argsort(outward(self._model, WorkMeter()).place[:-1])

    def _back_up_next(self) -> StepReport:
        here = self._look_ahead(int(self._order[self._turn]))
        value = self._act_greedily(here)
        self._pass_change = max(self._pass_change, _change(self.values[here], value)[0])
        self._turn += 1
        if self._turn == self.world.n_states:
            self._settle_if_small(self._pass_change)
            self._turn, self._pass_change = 0, 0.0
            self.sweeps += 1
        return self._store("backup", here, value)

    def _evaluate(self) -> StepReport:
        if self._exact is None:
            self._exact = np.where(self._finite, evaluate(self.world, self.policy), self.values)
            self._evaluation_sweeps = 0
            endless = ~np.isfinite(self.values)
            self.values[endless] = self._first_values[endless]
        everywhere = self._look_ahead()
        values = self._policy_mean(everywhere)
        self._evaluation_sweeps += 1
        worth_seeing = _change(self.values, values).max() > VISIBLE
        if worth_seeing and self._evaluation_sweeps <= EVALUATION_SWEEPS:
            return self._store("evaluation", everywhere, values)
        before = self.values.copy()
        self.values[:], self._exact, self._evaluated = self._exact, None, True
        self._fill_q()
        return self._report("exact evaluation", everywhere, before, self._next_values)

    def _improve_all(self) -> StepReport:
        everywhere, before = slice(0, self.world.n_states), self.policy.copy()
        best = self._greedy(everywhere, AIM)[0]
        changed = ((before > 0) & ~best).any(axis=1) & self._finite & (not self.converged)
        hopeless = self._finite & ~np.isfinite(self.values)
        if hopeless.any() and not changed.any():
            # Every action may slip into the endless loop, so Q can't tell them apart: head out.
            settled = np.append(self._finite & ~hopeless, True) | np.append(self._resting, True)
            best = heading_for(self._model, settled, self._safe, self._safe, WorkMeter())
            changed = hopeless
        self.policy[changed] = uniform_over(best[changed])
        if changed.any():
            self.improvements += 1
            self.cycled = (fingerprint := hash(self.policy.tobytes())) in self._seen
            self._seen.add(fingerprint)
        if self.cycled or not changed.any():
            self._settle_if_small(0.0)
        self._evaluated = self.converged
        return self._report("improvement", everywhere, self.values, self._next_values, changed)

    def _settle_if_small(self, change: float) -> None:
        size = np.abs(self.values[np.isfinite(self.values)]).max(initial=0.0)
        self.converged = bool(change <= max(AIM * max(1 - self.world.gamma, 1e-4), ROUNDING * size))
        if self.converged:
            with np.errstate(all="ignore"):
                best = best_of(self.world, self._model, self.q, AIM, WorkMeter())
            self.policy[:] = uniform_over(best)

    @cached_property
    def _resting(self) -> Bools:
        return np.asarray(self._free.any(axis=1))

    @np.errstate(all="ignore")
    def _fill_q(self) -> None:
        self.q[:] = action_values(self._model, self.values).reshape(self.q.shape)

    def _look_ahead(self, state: int | None = None) -> slice:
        """Bring Q up to date, for one state or for all. Returns which."""
        world = self.world
        if state is None:
            self._fill_q()
            self.sweeps += 1
            self.backups += world.n_states
            return slice(0, world.n_states)
        for action in range(world.n_actions[state]):
            outcomes = world.outcomes(state, action)
            ahead = sum(
                each.probability * self._next_values.item(each.next_state) for each in outcomes
            )
            paid = self._model.reward.item(state * world.width + action)
            self.q[state, action] = paid + world.gamma * ahead
        self.backups += 1
        return slice(state, state + 1)

    @np.errstate(all="ignore")
    def _policy_mean(self, states: slice) -> Floats:
        policy = self.policy[states]
        return np.asarray(np.where(policy > 0, policy * self.q[states], 0.0).sum(axis=1))

    def _greedy(self, states: slice, error: float = 0.0) -> tuple[Bools, Floats]:
        q = np.fmax(self.q[states], -np.inf)
        values = row_max(q)
        margin = error + TIE * np.where(np.isfinite(values), np.abs(values), 0.0)
        best = self.world.real[states] & (q >= (values - margin)[:, None])
        rests = self._resting[states] & (values < 0)  # going round for nothing is worth 0
        best[rests], values[rests] = self._free[states][rests], 0.0
        return best, values

    def _act_greedily(self, states: slice) -> Floats:
        best, values = self._greedy(states)
        self.policy[states] = uniform_over(best)
        return values

    def _store(
        self, phase: Phase, states: slice, values: Floats, changed: Bools | None = None
    ) -> StepReport:
        before = self.values[states].copy()
        values = np.where(self._finite[states], values, before)
        report = self._report(phase, states, before, values, changed)
        self.values[states] = values
        return report

    def _report(
        self,
        phase: Phase,
        states: slice,
        before: Floats,
        after: Floats,
        changed: Bools | None = None,
    ) -> StepReport:
        change = _change(before, after[: len(before)])
        top = int((change if changed is None else changed).argmax())
        state = states.start + top
        action = int(self.policy[state].argmax())
        outcomes = self.world.outcomes(state, action)
        ahead = [self._next_values.item(each.next_state) for each in outcomes]
        q = self.q[state, : self.world.n_actions[state]].tolist()
        backup = Backup(state, action, outcomes, ahead, q, before.item(top), after.item(top))
        which = states.start + np.flatnonzero(change if changed is None else changed)
        return StepReport(phase, which, float(change.max()), backup, self.converged, self.cycled)


@np.errstate(all="ignore")
def _change(before: Floats, after: Floats) -> Floats:
    """0 where a value stays infinite, or has no limit."""
    return np.asarray(np.fmax(np.abs(after - before), 0.0))

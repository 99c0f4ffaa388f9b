"""Undiscounted models: finds the states with no finite value, and merges loops that pay 0."""

from typing import NamedTuple

import numpy as np

from hatter_tui.solvers.backups import Estimate
from hatter_tui.solvers.iteration import ConvergenceMonitor
from hatter_tui.solvers.model import Model, action_values, bounds, model_of, places, select
from hatter_tui.solvers.numerics.graph import (
    UNREACHED,
    avoiding,
    distances,
    end_components,
    predecessors_of,
)
from hatter_tui.solvers.numerics.sweep_order import outward
from hatter_tui.solvers.policy_iteration import policy_iteration
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Bools, Floats, Ints, World

EVEN = 1e-10  # values this close, relative to the rewards, are even


def unbounded_states(world: World) -> Bools:
    """The states whose best return is +inf, −inf or has no limit. Below γ = 1 there are none."""
    if world.gamma < 1:
        return np.zeros(world.n_states, dtype=bool)
    with np.errstate(all="ignore"):
        return ~np.isfinite(LoopAnalysis(model_of(world), WorkMeter()).limits)


class Reduced(NamedTuple):
    """A model in which every state can end, and no loop is free."""

    model: Model
    place: Ints  # by state of the whole model: its number here, or the end's if it was left out


class LoopAnalysis:
    """The loops of an undiscounted model, and what they do to its values."""

    def __init__(self, model: Model, meter: WorkMeter) -> None:
        self._model, self._meter = model, meter
        self._predecessors = predecessors_of(model, meter)
        self._owner = self._predecessors.owner
        self._end = np.arange(model.n_states + 1) == model.n_states
        self._lasting = np.isfinite(model.reward)
        self._lasting[self._predecessors.pair[self._predecessors.first[model.n_states] :]] = False

        self.free, self._label = self._end_components(self._lasting & (model.reward == 0))
        self.resting = self._states_of(self.free)  # those that can go on for ever, for nothing
        rich, swinging = self._paying_loops()
        self.safe = self._surely_reaching(self._end | self.resting | rich)

        self.limits = np.where(self._states_of(self.safe), 0.0, -np.inf)[:-1]  # 0 if finite
        self.limits[self._reaching(rich, self.safe)] = np.inf
        self.swings = bool(swinging.any())  # whether some loop's rewards just cancel
        if self.swings:
            self._mark_limitless(swinging)

    def reduced(self) -> Reduced:
        """The states of finite value. Each free loop becomes one state, which may stop for 0."""
        finite = np.append(np.isfinite(self.limits), False)
        if finite[:-1].all() and not self.free.any() and self.safe.all():
            return Reduced(self._model, self._label[:-1])
        heads = finite & (self._label == np.arange(len(finite)))
        place = places(heads[:-1])[self._label]
        kept = self.safe & ~self.free & finite[self._owner]
        return Reduced(self._with_stops(kept, heads & self.resting, place), place[:-1])

    def _with_stops(self, kept: Bools, stopping: Bools, place: Ints) -> Model:
        model, n = self._model, self._model.n_states
        stoppable = model._replace(
            first=np.append(model.first, np.int32(model.n_outcomes + 1)),
            probability=np.append(model.probability, 1.0),
            next_state=np.append(model.next_state, np.int32(n)),
            reward=np.append(model.reward, 0.0),
        )
        chosen = np.append(np.full(stopping.sum(), len(kept)), kept.nonzero()[0])
        owner = np.append(place[stopping], place[self._owner[kept]])
        pairs = bounds(np.bincount(owner, minlength=place[n]))
        return select(stoppable, chosen[np.argsort(owner, kind="stable")], pairs, place)

    def _end_components(self, allowed: Bools) -> tuple[Bools, Ints]:
        if not allowed.any():
            return allowed, np.arange(len(self._end), dtype=np.int32)
        return end_components(self._model, allowed, self._meter)

    def _states_of(self, pairs: Bools) -> Bools:
        states = np.zeros(len(self._end), dtype=bool)
        states[self._owner[pairs]] = True
        return states

    def _reaching(self, targets: Bools, allowed: Bools) -> Bools:
        if not targets.any():
            return targets[:-1]
        return np.asarray(
            distances(self._predecessors, targets, allowed, self._meter)[:-1] != UNREACHED
        )

    def _surely_reaching(self, targets: Bools) -> Bools:
        """The pairs after which one can be sure to reach a target."""
        safe = np.isfinite(self._model.reward)
        doomed = np.zeros_like(self._end)
        while (cut_off := ~self._reaching(targets, safe) & ~doomed[:-1]).any():
            doomed[:-1] |= cut_off
            safe = avoiding(self._predecessors, doomed, safe, self._meter)
        return np.asarray(safe)

    def _loops_with(self, wanted: Bools, allowed: Bools) -> tuple[Bools, Ints]:
        """The end components of the allowed pairs that hold a wanted pair."""
        loops, label = self._end_components(allowed & (allowed & wanted).any())
        holds = np.zeros_like(self._end)
        holds[label[self._owner[loops & wanted]]] = True
        return loops & holds[label[self._owner]], label

    def _paying_loops(self) -> tuple[Bools, Bools]:
        """The states of loops that gain, and the pairs of loops whose rewards just cancel."""
        model, rich = self._model, np.zeros_like(self._end)
        pays = model.reward > 0
        loops, label = self._loops_with(pays, self._lasting)
        while loops.any():
            # If one may stop at will, values stay finite unless some loop gains.
            inside = self._states_of(loops)
            place = places(inside[:-1])
            stoppable = self._with_stops(loops, inside, place)
            stopping = Estimate(np.zeros(stoppable.n_states + 1), stoppable.pairs[:-1].copy())
            values = self._best_values(stoppable, stopping)[place[:-1]]
            if np.isfinite(values).all():
                even = EVEN * max(model.reward[loops].max(), values.max())
                tied = action_values(model, values) >= values[self._owner] - even
                return rich, self._loops_with(pays, loops & tied)[0]
            rich |= np.isin(label, label[:-1][values == np.inf])
            loops &= ~rich[self._owner]
        return rich, loops

    def _best_values(self, model: Model, estimate: Estimate) -> Floats:
        monitor = ConvergenceMonitor(0.0, self._meter)
        policy_iteration(model, estimate, estimate.choice.copy(), monitor, self._meter)
        return estimate.values

    def _mark_limitless(self, swinging: Bools) -> None:
        """A loop whose rewards cancel is harmless only if leaving beats it all the way round."""
        reduced = self.reduced()
        values = self.limits.copy()
        if reduced.model.n_states:
            model, estimate, place = outward(reduced.model, self._meter)
            values += self._best_values(model, estimate)[place[reduced.place]]
        even = EVEN * np.abs(self._model.reward[swinging]).max()
        tempting = self._states_of(swinging) & np.append(values <= even, False)
        safe = self._surely_reaching(self._end | self.resting | tempting)
        self.limits[self._reaching(tempting, safe) & (self.limits < np.inf)] = np.nan

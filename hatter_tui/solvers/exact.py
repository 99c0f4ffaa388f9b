"""The best policy of a world, and its values."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.solvers.backups import Estimate
from hatter_tui.solvers.iteration import ConvergenceMonitor, iterate, sweep_until
from hatter_tui.solvers.model import Model, action_values, following, model_of
from hatter_tui.solvers.numerics.chains import chain_values
from hatter_tui.solvers.numerics.linear import DENSE, counting_steps, swept_horizon
from hatter_tui.solvers.numerics.sweep_order import outward
from hatter_tui.solvers.policy_iteration import policy_iteration
from hatter_tui.solvers.ties import best_of
from hatter_tui.solvers.undiscounted import LoopAnalysis
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.threads import Progress
from hatter_tui.world import Bools, Floats, World
from hatter_tui.world.policies import uniform_over

DEFAULT_METHOD = "modified-policy-iteration"
METHODS = {
    DEFAULT_METHOD: "A few Gauss-Seidel sweeps between improvements, outward from the best states",
    "value-iteration": "Back up every state from the values of the sweep before",
    "policy-iteration": "Evaluate the policy exactly, improve it, and stop when it stays the same",
    "async-dp": "Back up one state at a time, in place, outward from the best states",
}
TOLERANCE = 1e-8
AIM = TOLERANCE / 10


@dataclass(frozen=True, eq=False)
class Solution:
    values: Floats  # by state. At γ = 1: ±inf, or NaN where the best return has no limit
    q: Floats  # −inf where there is no such action
    best: Bools  # whichever of these one takes, one earns the values
    start_value: float
    method: str
    iterations: int  # sweeps over every action
    error_bound: float  # on each finite value, apart from rounding
    handed_over: bool  # whether policy iteration had to finish what the method began

    @cached_property
    def policy(self) -> Floats:
        """Probabilities: uniform over the best actions."""
        return uniform_over(self.best)


@dataclass(frozen=True)
class _Run:
    values: Floats  # with a cell for the end
    iterations: int = 0
    error_bound: float = 0.0
    handed_over: bool = False


def solve(world: World, method: str | None = None, progress: Progress | None = None) -> Solution:
    """`progress` is called often with the share done, and may raise to cancel."""
    method = method or DEFAULT_METHOD
    if method not in METHODS:
        raise HatterError(
            f'There is no method "{method}".{did_you_mean(method, METHODS)}'
            f" The methods are {', '.join(METHODS)}."
        )
    model, meter = model_of(world), WorkMeter(progress)
    meter.expect(30 * model.n_outcomes)
    with np.errstate(all="ignore"):
        run = _run(model, method, meter) if world.gamma < 1 else _undiscounted(model, method, meter)
        values = run.values[:-1] + 0.0  # no −0.0
        q = action_values(model, values).reshape(world.real.shape)
        best = best_of(world, model, q, min(run.error_bound, AIM), meter)
        start = world.start_value(values)
    return Solution(
        values, q, best, start, method, run.iterations, run.error_bound, run.handed_over
    )


def warm_up() -> None:
    """Compile the loops that `solve` uses. Call it on a thread of its own: it can take seconds."""
    two = np.array([0, 2], dtype=np.int32)
    three = np.arange(3, dtype=np.int32)
    wait_or_win = Model(two, three, np.ones(2), three[:2], np.array([0.0, 1.0]), 1.0)
    meter = WorkMeter()
    meter.expect(np.inf)
    with np.errstate(all="ignore"):
        _undiscounted(wait_or_win, DEFAULT_METHOD, meter)


def _undiscounted(model: Model, method: str, meter: WorkMeter) -> _Run:
    loops = LoopAnalysis(model, meter)
    reduced, place = loops.reduced()
    # Sweeps can settle on wrong values around a loop whose rewards cancel.
    run = _run(reduced, method, meter, loops.swings) if reduced.n_states else _Run(np.zeros(1))
    return replace(run, values=np.append(run.values[place] + loops.limits, 0.0))


def _run(model: Model, method: str, meter: WorkMeter, skip_sweeps: bool = False) -> _Run:
    if model.gamma == 0:  # nothing that comes later counts
        return _Run(np.append(np.maximum.reduceat(model.reward, model.pairs[:-1]), 0.0), 1)
    model, estimate, place = outward(model, meter)
    proper = estimate.choice.copy()
    monitor = ConvergenceMonitor(AIM * (1 - model.gamma), meter)
    sweeps = method != "policy-iteration"
    if sweeps and not skip_sweeps and _sweep_by(method, model, estimate, monitor, meter):
        bound = _error_bound(model, estimate, monitor, meter)
        # What is left is rounding, and only a small world's exact evaluation would have less of it.
        if bound <= TOLERANCE or (bound < np.inf and model.n_states > DENSE):
            return _Run(estimate.values[place], len(monitor.changes), bound)
    elif method == "value-iteration":
        # Where its values never spread, its policy is worse than the first guess.
        estimate.choice[:] = proper
    policy_iteration(model, estimate, proper, monitor, meter)
    bound = _error_bound(model, estimate, monitor, meter)
    return _Run(estimate.values[place], len(monitor.changes), bound, handed_over=sweeps)


def _sweep_by(
    method: str, model: Model, estimate: Estimate, monitor: ConvergenceMonitor, meter: WorkMeter
) -> bool:
    if method == DEFAULT_METHOD:
        return iterate(model, estimate, monitor, meter)
    if method == "value-iteration":
        estimate.values[:] = 0.0
    return sweep_until(model, estimate, monitor, meter, in_place=method == "async-dp")


def _error_bound(
    model: Model, estimate: Estimate, monitor: ConvergenceMonitor, meter: WorkMeter
) -> float:
    """The last sweep's largest change, once for each step that can still count."""
    change = float(monitor.changes[-1])
    if model.gamma < 1:
        return change * model.gamma / (1 - model.gamma)
    chain = following(model, estimate.choice)
    steps = swept_horizon(chain, meter) if chain.n_states > DENSE else np.inf
    if steps == np.inf:
        steps = -chain_values(counting_steps(chain), meter).min()
    return float(change * steps) if np.isfinite(steps) else np.inf

"""Q-learning offline: the engine's own rule, over the same steps again and again."""

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.run import Run
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.offline import tabular
from hatter_tui.learners.offline.batch import conclude, without_data
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.fit import Fit, FitLog, Status, still_changing
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.solvers.numerics.graph import UNREACHED
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.text.numbers import counted
from hatter_tui.threads import Progress
from hatter_tui.world import Floats, World

SETTLED = 1e-10  # the change in one pass, as a share of the largest |Q|
WORTH_COMPILING = 2_000  # steps, as there will be hundreds of passes
MOST_REBUILT_STEPS = 1_000_000


def replay(
    world: World,
    samples: Samples,
    steps: Experience | None,
    settings: Settings,
    keep: bool = False,
    progress: Progress | None = None,
) -> Fit:
    """`samples` counts the `steps`. With no steps, they are made up again from the samples."""
    if not samples.steps:
        return without_data(world)
    steps = _as_steps(samples) if steps is None else steps
    model = EmpiricalModel(world, samples, WorkMeter(progress))
    mode = Compile.AT_ONCE if len(steps.state) > WORTH_COMPILING else Compile.WHEN_WORTH_IT
    run = Run(world, "q-learning", {"alpha": settings.get("alpha", "1/n")}, compile=mode)
    table, pairs = run.agent.q[:-1], (model.state, model.action)
    # As in a batch fit, no max takes an untried action, and a state with no data is worth little.
    table[:] = model.pessimistic
    table[model.states] = -np.inf
    table[pairs] = settings.get("initial_q", model.safe_start())
    seen = np.zeros_like(run.agent.updates)
    np.add.at(seen, (steps.state, steps.action), 1)
    q, sound, watch_loops = table[pairs], None, tabular.loops_may_pay(model)

    def snapshot() -> tuple[Floats, None]:
        return model.table(q), None

    log = FitLog(world.real.size, keep)
    for number in range(1, settings["passes"] + 1):
        if "alpha" not in settings:
            # From N, steps of 1/n take Q halfway to its mean target, with all samples equal.
            run.agent.updates[:] = seen
        run.learn_from(steps)
        before, q = q, table[pairs]
        log.add(change := float(np.abs(q - before).max()), snapshot)
        model.meter.report(number / settings["passes"])
        if watch_loops and not _circles(model, q):
            sound = number, q
        if change <= SETTLED * np.abs(q).max():
            status, note = Status.CONVERGED, f"Q settled after {counted(number, 'pass')}."
            break
    else:
        status, note = still_changing(log.changes, "pass")
    if sound and sound[0] < number:
        q = sound[1]
        note += f" This is the Q of pass {sound[0]:,}: later ones prefer a loop that never ends."
    return conclude(model, log, status, note, snapshot, (), generalises=False)


def _circles(model: EmpiricalModel, q: Floats) -> bool:
    """At γ = 1 the max ratchets noise up round a free loop, until it outranks the way out."""
    best = np.maximum.reduceat(q, model.first)
    steps = model.steps_out(q == best[model.owner], model.can_rest & (best <= 0))
    return bool((steps == UNREACHED).any())


def _as_steps(samples: Samples) -> Experience:
    """Each transition with its mean reward, about as often as it was seen, in a fixed shuffle."""
    times = np.ceil(samples.count * min(1.0, MOST_REBUILT_STEPS / samples.steps)).astype(np.int64)
    order = np.random.default_rng(0).permutation(np.arange(len(times)).repeat(times))
    return Experience(
        state=samples.state[order],
        action=samples.action[order],
        reward=(samples.reward_sum / samples.count)[order],
        next_state=samples.next_state[order],
        cut=np.ones(len(order), dtype=bool),
    )

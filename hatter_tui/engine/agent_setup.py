"""Making a learner's tables, and giving them new settings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hatter_tui.learners.actors import ACTORS, FIXED
from hatter_tui.learners.agent import REPORT_SIZE, Agent
from hatter_tui.learners.approximators import Linear, Table, new_linear
from hatter_tui.learners.features import (
    LinearQ,
    active_at,
    as_matrix,
    even_weights,
    largest_squares,
)
from hatter_tui.learners.forest import point_features
from hatter_tui.learners.learner import FEATURES, Learner, Settings, new_table, uses_features
from hatter_tui.learners.memory import arrays_in
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.registry import active
from hatter_tui.settings import SETTINGS, Schedule
from hatter_tui.world import Bools, Floats, World

UNROLLED = 4  # actions, as on a grid. Tables of other widths share one compiled loop


def new_agent(
    world: World, learner: Learner, settings: Settings, seed: int, policy: Policy | None
) -> Agent:
    """With a `policy`, that is what the actor follows."""
    held = policy if isinstance(policy, LinearQ) else _first_q(world, learner, settings)
    approximator: Table | Linear = Table()
    n_actions = np.require(world.n_actions, np.int32, ["C", "W"])
    if held is None:
        q = new_table(world, settings.get("initial_q", 0.0))
    else:
        share = 1.0 if "alpha" not in settings else 1 / largest_squares(held.features, world)
        approximator = new_linear(world, held, learner.rows(world), share)
        n_actions = approximator.n_actions
        q = np.zeros((len(n_actions), world.width))
    memory, counts = learner.memory(world, settings), (world.n_states + 1, world.width)
    if isinstance(policy, np.ndarray):
        preferences = np.vstack([policy, np.zeros(world.width)])
    else:
        preferences = learner.preferences(memory) if learner.preferences else q
    unrolled = world.width == UNROLLED or (held is not None and world.width < UNROLLED)
    return Agent(
        q=q,
        preferences=preferences,
        last_greedy=np.zeros(len(q), np.uint8),
        visits=np.zeros(counts, np.int64),
        setbacks=np.zeros(counts, np.uint16),
        updates=np.zeros(counts, np.int64),
        n_actions=n_actions,
        columns=(0,) * world.width if unrolled else np.zeros(world.width, np.int64),
        gamma=float(world.gamma),
        episodes=np.zeros(1, np.int64),
        pi=np.zeros(world.width),
        report=np.full(REPORT_SIZE, -1.0),
        rng=np.random.Generator(np.random.SFC64(seed)),
        memory=memory,
        approximator=approximator,
        **_rates(learner, settings, fixed=isinstance(policy, np.ndarray)),
    )


def _first_q(world: World, learner: Learner, settings: Settings) -> LinearQ | None:
    """None for a table. Where there can be one, an offline method writes its fits to a table."""
    if "features" not in settings or not (
        world.is_continuous or (uses_features(settings) and not learner.fit)
    ):
        return None
    features = point_features(world, settings)
    return LinearQ(features, even_weights(features, world.width, settings.get("initial_q", 0.0)))


def feature_settings(settings: Settings) -> dict[str, Any]:
    """Those that say how Q is held."""
    return {k: v for k, v in active(settings).items() if k in (*FEATURES, "regressor")}


def take_q(agent: Agent, world: World, q: Floats, known: Bools) -> None:
    """Make its Q as near to the `known` cells of this table as its features allow."""
    known = known & np.isfinite(q)
    if isinstance(held := agent.approximator, Table):
        agent.q[:-1][known] = q[known]
        return
    from scipy.sparse.linalg import lsqr

    for action, states in enumerate(known.T):
        phi = as_matrix(held.features, active_at(held.features, world.coordinates[states]))
        lacking = q[states, action] - phi @ held.weights[:, action]
        held.weights[:, action] += lsqr(phi, lacking, damp=1e-3, iter_lim=200)[0]
    held.restore(agent.q)


def take_initial_q(
    agent: Agent, world: World, learner: Learner, before: Settings, settings: Settings
) -> None:
    """Give a new `initial_q` to the pairs, or the weights, that have not been updated."""
    if isinstance(held := agent.approximator, Linear):
        first = even_weights(held.features, world.width, before["initial_q"])
        wanted = even_weights(held.features, world.width, settings["initial_q"])
        np.copyto(held.weights, wanted, where=held.weights == first)
        held.restore(agent.q)
        return
    fresh, untried = arrays_of(new_agent(world, learner, settings, 0, None)), agent.updates == 0
    for name, table in arrays_of(agent).items():
        if table.shape == agent.q.shape and table.dtype == np.float64:
            table[untried] = fresh[name][untried]


def retuned(agent: Agent, learner: Learner, settings: Settings, memory: Any) -> Agent:
    """The same agent with other settings, and a `memory` made for them, which it fills."""
    before = dict(arrays_in(agent.memory))
    for name, array in arrays_in(memory) if same_shapes(agent.memory, memory) else ():
        array[...] = before[name]
    preferences = learner.preferences(memory) if learner.preferences else agent.preferences
    return agent._replace(
        memory=memory, preferences=preferences, **_rates(learner, settings, agent.actor == FIXED)
    )


def same_shapes(memory: Any, other: Any) -> bool:
    pairs = zip(arrays_in(memory), arrays_in(other), strict=True)
    return all(one.shape == two.shape for (_, one), (_, two) in pairs)


def counts_of(agent: Agent) -> dict[str, np.ndarray[Any, Any]]:
    return {name: getattr(agent, name) for name in ("visits", "updates", "episodes", "setbacks")}


def looking_at(
    agent: Agent, world: World, state: int, point: Sequence[float] = ()
) -> tuple[Agent, int]:
    """An agent to read one state with while this one plays on, and that state's row in it."""
    agent = agent._replace(pi=np.zeros(world.width))
    if isinstance(held := agent.approximator, Linear):
        held = new_linear(world, LinearQ(held.features, held.weights), 2, held.share)
        q = np.zeros((len(held.n_actions), world.width))
        agent = agent._replace(q=q, preferences=q, n_actions=held.n_actions, approximator=held)
    points = np.array([point or world.coordinates[state]])
    with np.errstate(all="ignore"):
        return agent, agent.approximator.observe(agent.q, state, points, 0)


def arrays_of(agent: Agent) -> dict[str, np.ndarray[Any, Any]]:
    """Every array that changes as it learns."""
    own = {"q": agent.q} | counts_of(agent) | {"report": agent.report}
    if isinstance(agent.approximator, Linear):
        del own["q"]
        own |= {f"linear.{name}": array for name, array in agent.approximator.arrays().items()}
    return own | dict(arrays_in(agent.memory, "memory."))


def _rates(learner: Learner, settings: Settings, fixed: bool) -> dict[str, Any]:
    actor, amount = ACTORS[settings.get("actor", learner.actor)]
    return {
        "alpha": _schedule("alpha", settings),
        "actor": FIXED if fixed else actor,
        "exploration": _schedule(amount, settings),
    }


def _schedule(name: str, settings: Settings) -> Schedule:
    return SETTINGS[name].schedule(settings.get(name, 0.0))

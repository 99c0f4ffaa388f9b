"""Making a learner's tables, and giving them new settings."""

from typing import Any

import numpy as np

from hatter_tui.learners.actors import ACTORS, FIXED
from hatter_tui.learners.agent import REPORT_SIZE, Agent
from hatter_tui.learners.learner import Learner, Settings, new_table
from hatter_tui.learners.memory import arrays_in
from hatter_tui.settings import SETTINGS, Schedule
from hatter_tui.world import Floats, World


def new_agent(
    world: World, learner: Learner, settings: Settings, seed: int, policy: Floats | None
) -> Agent:
    """With a `policy`, that is what the actor follows."""
    q = new_table(world, settings.get("initial_q", 0.0))
    memory = learner.memory(world, settings)
    if policy is not None:
        preferences = np.vstack([policy, np.zeros(world.width)])
    else:
        preferences = learner.preferences(memory) if learner.preferences else q
    return Agent(
        q=q,
        preferences=preferences,
        last_greedy=np.zeros(len(q), np.uint8),
        visits=np.zeros(q.shape, np.int64),
        setbacks=np.zeros(q.shape, np.uint16),
        updates=np.zeros(q.shape, np.int64),
        n_actions=np.require(world.n_actions, np.int32, ["C", "W"]),
        columns=(0,) * world.width,
        gamma=float(world.gamma),
        episodes=np.zeros(1, np.int64),
        pi=np.zeros(world.width),
        report=np.full(REPORT_SIZE, -1.0),
        rng=np.random.Generator(np.random.SFC64(seed)),
        memory=memory,
        **_rates(learner, settings, fixed=policy is not None),
    )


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


def arrays_of(agent: Agent) -> dict[str, np.ndarray[Any, Any]]:
    """Every array that changes as it learns."""
    names = "q", "visits", "updates", "episodes", "setbacks", "report"
    own = {name: getattr(agent, name) for name in names}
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

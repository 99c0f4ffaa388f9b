"""Taking what a run has learned into an edited world."""

import numpy as np

from hatter_tui.engine.agent_setup import take_q
from hatter_tui.engine.loop import Position
from hatter_tui.engine.run import Run
from hatter_tui.learners.features import LinearQ, variables_of
from hatter_tui.learners.learner import Settings
from hatter_tui.world.matching import GONE, Matching


def transfer(old: Run, matching: Matching, settings: Settings) -> Run:
    """`settings` are the run's own, unless the world no longer allows those."""
    old.break_off()
    run = Run(matching.new, old.learner, settings, old.seed, compile=old.compile)
    before, agent = old.agent, run.agent
    _carry_q(old, run, matching)
    matching.carry_pairs(before.visits, agent.visits)
    matching.carry_pairs(before.setbacks, agent.setbacks)
    matching.carry_pairs(before.updates, agent.updates)
    if hasattr(agent.memory, "carry") and type(agent.memory) is type(before.memory):
        agent.memory.carry(before.memory, matching)
    agent.episodes[0], agent.rng.bit_generator.state = old.episodes, before.rng.bit_generator.state
    at, run.position = old.position, run.position._replace(steps=old.steps)
    if (state := int(matching.state[at.state])) != GONE:
        if simulator := run.world.simulator:
            state = int(simulator.cells_of(np.array(at.point)))
        run.stand_at(Position(state, 0, at.episode_steps, at.episode_return, point=at.point))
    if run.refitter:
        # A pair whose samples can no longer happen is untried again.
        agent.updates[:-1] = agent.memory.by_pair(run.world)
        run.refitter.refit(agent, run.settings, run.steps)
    return run


def _carry_q(old: Run, run: Run, matching: Matching) -> None:
    if not (old.linear or run.linear):
        matching.carry_pairs(old.agent.q, run.agent.q)
    elif run.refitter:
        return  # it is fitted anew
    elif old.linear and run.linear and variables_of(old.world) == variables_of(run.world):
        if old.linear.weights.shape == run.linear.weights.shape:
            run.linear.weights[:] = old.linear.weights
            run.linear.restore(run.agent.q)
    elif old.linear and run.linear and run.world.simulator and matching.same_variables:
        # Features stretch with the variables' ranges, so the same weights are only a first guess.
        run.linear.weights[:] = old.linear.weights
        q = LinearQ(old.linear.features, old.linear.weights).at(run.world.coordinates)
        take_q(run.agent, run.world, q, run.world.real)
    else:
        q = np.full(run.world.real.shape, np.nan)
        matching.carry_pairs(old.knowledge().q, q)
        take_q(run.agent, run.world, q, run.world.real)

"""Taking what a run has learned into an edited world."""

import numpy as np

from hatter_tui.engine.loop import Position
from hatter_tui.engine.run import Run
from hatter_tui.world.matching import GONE, Matching


def transfer(old: Run, matching: Matching) -> Run:
    old.break_off()
    run = Run(matching.new, old.learner, old.settings, old.seed, compile=old.compile)
    before, agent = old.agent, run.agent
    matching.carry_pairs(before.q, agent.q)
    matching.carry_pairs(before.visits, agent.visits)
    matching.carry_pairs(before.setbacks, agent.setbacks)
    matching.carry_pairs(before.updates, agent.updates)
    if hasattr(agent.memory, "carry"):
        agent.memory.carry(before.memory, matching)
    agent.episodes[0], agent.rng.bit_generator.state = old.episodes, before.rng.bit_generator.state

    position, state = old.position, int(matching.state[old.position.state])
    if state == GONE:
        run.position = Position(run.position.state, old.steps)
    else:
        run.position = Position(state, old.steps, position.episode_steps, position.episode_return)
    if run.refitter:
        # A pair whose samples can no longer happen is untried again.
        samples = np.bincount(run.world.pair_of_outcome, agent.memory.times, run.world.real.size)
        agent.updates[:-1] = samples.reshape(run.world.real.shape)
        run.refitter.refit(agent, run.settings, run.steps)
    return run

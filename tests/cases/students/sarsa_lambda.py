"""SARSA(λ) with replacing traces."""

import numpy as np

SETTINGS = {"lambda": 0.8}


def memory(q, settings):
    return {"trace": np.zeros_like(q)}


def update(agent, step):
    q, trace = agent.q, agent.memory.trace
    target = step.reward + agent.gamma * q[step.next_state, step.next_action]
    error = target - q[step.state, step.action]
    trace[step.state, step.action] = 1
    q += agent.alpha * error * trace
    trace *= agent.gamma * agent.settings.lambda_


def finish(agent, step):
    agent.memory.trace[:] = 0

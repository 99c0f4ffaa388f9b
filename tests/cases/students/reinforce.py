"""REINFORCE. Its q holds preferences, so the arrows show its likeliest moves."""

import numpy as np

SETTINGS = {"rate": 0.05}


class Reinforce:
    def __init__(self):
        self.steps = []

    def chances(self, agent, state):
        row = agent.q[state, : agent.n_actions[state]]
        weights = np.exp(row - row.max())
        return weights / weights.sum()

    def choose(self, agent, state):
        return agent.rng.choice(agent.n_actions[state], p=self.chances(agent, state))

    def update(self, agent, step):
        self.steps.append((step.state, step.action, step.reward))

    def finish(self, agent, step):
        g = 0
        for state, action, reward in reversed(self.steps):
            g = reward + agent.gamma * g
            slope = -self.chances(agent, state)
            slope[action] += 1
            agent.q[state, : len(slope)] += agent.settings.rate * g * slope
        self.steps = []

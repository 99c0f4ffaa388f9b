"""MushroomRL's LSPI on the cliff samples. Prints its CPU seconds and the value of the start.

Usage: peer_mushroom.py GAMMA
"""

import sys

import common
import numpy as np
from mushroom_rl.algorithms.value import LSPI
from mushroom_rl.core import MDPInfo
from mushroom_rl.features import Features
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter
from mushroom_rl.utils.spaces import Discrete

CELLS, START, GOAL = 48, 36, 47


def lspi(steps: list[tuple], gamma: float) -> float:
    one_hot = np.eye(CELLS)
    one_hot[GOAL] = 0  # it bootstraps from a final state unless that has no features
    agent = LSPI(
        MDPInfo(Discrete(CELLS), Discrete(4), gamma, np.inf),
        EpsGreedy(Parameter(0.0)),
        {"input_shape": (CELLS,), "output_shape": (4,), "n_actions": 4},
        epsilon=1e-6,
        features=Features(n_outputs=CELLS, function=lambda state: one_hot[int(state[0])]),
    )
    agent.fit(steps)
    return float(agent.approximator.predict(one_hot[[START]]).max())


if __name__ == "__main__":
    np.random.seed(0)
    steps = [
        (np.array([state]), np.array([action]), reward, np.array([after]), done, done)
        for state, action, reward, after, done in zip(*common.cliff_samples(), strict=True)
    ]
    print(*common.timed(lambda: lspi(steps, float(sys.argv[1]))))

"""MushroomRL's LSPI. Prints its CPU seconds and the value of the start.

Usage: peer_mushroom.py cliff|pendulum|quick-pendulum GAMMA [SAMPLES.npz]
"""

import sys
from collections.abc import Callable

import common
import numpy as np
from mushroom_rl.algorithms.value import LSPI
from mushroom_rl.core import MDPInfo
from mushroom_rl.features import Features
from mushroom_rl.features.basis import GaussianRBF, PolynomialBasis
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter
from mushroom_rl.utils.spaces import Discrete

# It bootstraps from a final state unless that has no features, so here none has.
CELLS, START, GOAL = 48, 36, 47
ONE_HOT = np.eye(CELLS) * (np.arange(CELLS) != GOAL)
CENTRES = np.array([(x * np.pi / 4, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
OWN_BUMPS = Features([PolynomialBasis(), *(GaussianRBF(each, 2.0) for each in CENTRES)])


def one_hot(state: np.ndarray) -> np.ndarray:
    return ONE_HOT[int(state[0])]


def bumps(state: np.ndarray) -> np.ndarray:
    """As its own examples make them."""
    return OWN_BUMPS(state) * (abs(state[0]) <= np.pi / 2)


def quick_bumps(state: np.ndarray) -> np.ndarray:
    """The same, all at once in NumPy."""
    phi = np.ones(10)
    phi[1:] = np.exp(-0.5 * ((state - CENTRES) ** 2).sum(axis=1))
    return phi * (abs(state[0]) <= np.pi / 2)


def lspi(steps: list[tuple], gamma: float, phi: Callable, start: np.ndarray, width: int) -> float:
    size = len(phi(start))
    agent = LSPI(
        MDPInfo(Discrete(size), Discrete(width), gamma, np.inf),
        EpsGreedy(Parameter(0.0)),
        {"input_shape": (size,), "output_shape": (width,), "n_actions": width},
        epsilon=1e-6,
        features=Features(n_outputs=size, function=phi),
    )
    agent.fit(steps)
    return float(agent.approximator.predict(phi(start)[None]).max())


if __name__ == "__main__":
    np.random.seed(0)
    if sys.argv[1] == "cliff":
        samples, problem = common.cliff_samples(), (one_hot, np.array([START]), 4)
    else:
        phi = quick_bumps if sys.argv[1] == "quick-pendulum" else bumps
        samples, problem = np.load(sys.argv[3]).values(), (phi, np.zeros(2), 3)
    steps = [
        (np.atleast_1d(state), np.array([action]), reward, np.atleast_1d(after), done, done)
        for state, action, reward, after, done in zip(*samples, strict=True)
    ]
    print(*common.timed(lambda: lspi(steps, float(sys.argv[2]), *problem)))

"""QuantEcon's sparse DiscreteDP, once compiled. Prints its CPU seconds, and saves its values.

Usage: peer_quantecon.py WORLD vi|pi|mpi EVALUATION_SWEEPS VALUES.npy
"""

import sys
from collections.abc import Callable

import common
import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix


def solver(grid: common.Grid, method: str, sweeps: int) -> Callable[[], np.ndarray]:
    n, width, outcomes = grid.nxt.shape
    pairs = np.arange(n * width).repeat(outcomes)
    moves = csr_matrix((grid.prob.ravel(), (pairs, grid.nxt.ravel())), (n * width, n))
    rewards = (grid.prob * grid.rew).sum(axis=2).ravel()
    states, actions = np.divmod(np.arange(n * width), width)

    def solve() -> np.ndarray:
        problem = DiscreteDP(rewards, moves, grid.gamma, states, actions)
        return problem.solve(method, np.zeros(n), 2 * common.TOL, max_iter=10**6, k=sweeps).v

    return solve


if __name__ == "__main__":
    name, method, sweeps, path = sys.argv[1:]
    solver(common.make("slip5"), method, int(sweeps))()
    seconds, values = common.timed(solver(common.make(name), method, int(sweeps)))
    np.save(path, values)
    print(seconds)

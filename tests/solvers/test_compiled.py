import subprocess
import sys

import numpy as np

from hatter_tui.jit import Kernel
from hatter_tui.solvers.evaluation import evaluate, expected_score
from hatter_tui.solvers.exact import METHODS, solve, warm_up
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world.policies import uniform_over
from tests.helpers import CASES
from tests.solvers.worlds import case, random_world


def answers():
    worlds = [case("cliff"), case("four-by-three"), *(random_world(s, 1.0) for s in range(10))]
    for world in worlds:
        for method in METHODS:
            solution = solve(world, method)
            yield from (solution.values, solution.best)
        yield expected_score(world, solution.policy)
        yield evaluate(world, uniform_over(world.real))


def test_interpreted_and_compiled_agree_bit_for_bit(monkeypatch):
    monkeypatch.setattr(
        "hatter_tui.solvers.numerics.linear.LONGEST_DENSE", 0
    )  # so that states are removed
    monkeypatch.setattr(Kernel, "pick", lambda kernel, heavy: kernel.interpreted)
    interpreted = list(answers())
    monkeypatch.setattr(Kernel, "pick", lambda kernel, heavy: kernel.compiled)
    for one, other in zip(interpreted, answers(), strict=True):
        assert np.array_equal(one, other, equal_nan=True)


def test_warming_up_covers_every_loop_that_a_solve_runs(monkeypatch):
    used = set()
    monkeypatch.setattr(
        Kernel, "pick", lambda kernel, heavy: used.add(kernel) or kernel.interpreted
    )
    warm_up()
    warmed = used.copy()
    solve(case("frozen-lake-undiscounted"))
    solve(case("gridworld"))
    assert used == warmed


def test_small_levels_need_neither_numba_nor_scipy():
    script = """
import sys
from hatter_tui.levels.load import load_level
from hatter_tui.solvers import evaluation, exact
for path in sys.argv[1:]:
    world = load_level(path).world
    policy = exact.solve(world).policy
    evaluation.start_value(world, policy), evaluation.expected_score(world, policy)
print({"numba", "scipy"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, *(CASES / "solved").glob("*.toml")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"


def test_many_small_jobs_are_worth_compiling():
    kernel = Kernel(_double)
    picked = [WorkMeter().pick(kernel, 100_000) is _double for _ in range(30)]
    assert (picked[0], picked[-1]) == (True, False)


def _double(x):
    return 2 * x

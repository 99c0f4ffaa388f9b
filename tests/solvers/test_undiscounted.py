import numpy as np
import pytest

from hatter_tui.solvers.exact import METHODS, solve
from hatter_tui.solvers.undiscounted import unbounded_states
from tests.solvers.worlds import END, case, world_of

INF, NAN = np.inf, np.nan


def loop(there, back, leave=None):
    """Two rooms that lead to each other, with a way out of the first."""
    way_out = [] if leave is None else [[(1, END, leave)]]
    return [[[(1, 1, there)], *way_out], [[(1, 0, back)]]]


WORLDS = {
    "a loop that gains": (loop(2, -1, leave=0), [INF, INF]),
    "a loop that loses": (loop(1, -2), [-INF, -INF]),
    "a loop that loses, and a way out": (loop(1, -2, leave=-5), [-5, -7]),
    "a loop that cancels": (loop(1, -1), [NAN, NAN]),
    "a loop that cancels, and a worse way out": (loop(1, -1, leave=-5), [NAN, NAN]),
    "a loop that cancels, and a way out as good": (loop(1, -1, leave=1), [NAN, NAN]),
    "a loop that cancels, and a better way out": (loop(1, -1, leave=10), [10, 9]),
    "a free loop": (loop(0, 0, leave=-1), [0, 0]),
    "a free loop with a prize": (loop(0, 0, leave=3), [3, 3]),
    "a prize that may end it": ([[[(0.5, 0, 1), (0.5, END, 1)]]], [2]),
    "a risk of a trap": ([[[(0.5, 1, 0), (0.5, END, 0)]], [[(1, 1, -1)]]], [-INF, -INF]),
    "a trap to avoid": ([[[(1, 1, 9)], [(1, END, -1)]], [[(1, 1, -1)]]], [-1, -INF]),
    "riches out of reach": ([[[(1, END, 1)]], [[(1, 1, 1)]]], [1, INF]),
}


@pytest.mark.parametrize("name", WORLDS)
def test_rule_7_loops(name):
    table, values = WORLDS[name]
    world = world_of(table)
    assert unbounded_states(world).tolist() == (~np.isfinite(values)).tolist()
    for method in METHODS:
        assert solve(world, method).values == pytest.approx(values, nan_ok=True)


def test_a_discount_bounds_everything():
    assert not unbounded_states(world_of(loop(2, -1), gamma=0.999)).any()


def test_only_the_pocket_is_unbounded():
    world = case("pocket")
    assert [world.state_names[s] for s in unbounded_states(world).nonzero()[0]] == ["r0c4", "r1c4"]

import numpy as np

from hatter_tui.world.build import world_from_table
from hatter_tui.world.routes import greedy_route

# Action 0 stays as often as it moves on, and action 1 goes back to the start.
ICY = world_from_table(
    [
        [[(0.5, 1, 0, False), (0.5, 0, 0, False)], [(1, 0, 0, False)]],
        [[(0.9, 1, 1, True), (0.1, 0, 0, False)], [(1, 0, 0, False)]],
    ]
)


def route(*chosen):
    found = greedy_route(ICY, np.array(chosen, bool).__getitem__)
    return ICY.next_state[list(found.outcomes)].tolist(), found.ends


def test_a_route_takes_the_likeliest_outcome_and_among_equals_one_that_gets_on():
    assert route([1, 0], [1, 0]) == ([1, ICY.end], True)


def test_a_route_stops_where_it_comes_round_or_nothing_is_chosen():
    assert route([1, 0], [0, 1]) == ([1, 0], False)
    assert route([1, 0], [0, 0]) == ([1], False)

"""The route of a policy: where it leads from the start, if each step has its likeliest outcome."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hatter_tui.world.arrays import Bools
from hatter_tui.world.world import MAX_STATES, World


class Route(NamedTuple):
    outcomes: Sequence[int] = ()
    ends: bool = False  # and does not come round, or stop where nothing is chosen


def greedy_route(world: World, greedy: Callable[[int], Bools], longest: int = MAX_STATES) -> Route:
    """`greedy` gives the chosen actions of a state: none, where nothing has been tried."""
    outcomes, passed = list[int](), set[int]()
    state = int(world.starts[world.start_probability.argmax()])
    while state != world.end and state not in passed and len(outcomes) < longest:
        if not (actions := greedy(state)).any():
            break
        passed.add(state)
        options = world.outcome_range(state, int(actions.argmax()))
        # Among equals, one that gets somewhere: on ice, the aim is as likely as a slip.
        ranks = ((world.probability[k], world.next_state[k] not in passed, k) for k in options)
        outcomes.append(max(ranks)[2])
        state = int(world.next_state[outcomes[-1]])
    return Route(outcomes, state == world.end)

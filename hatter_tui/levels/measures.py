"""The measures by which learners are compared. A level names the one that suits it."""

from typing import NamedTuple

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.world import World


class Measure(NamedTuple):
    name: str
    title: str
    is_total: bool = False  # of the run so far, so its last value sums it up
    is_exact: bool = False  # it needs the exact answer
    is_staged: bool = False  # the run is stopped now and then to take it


MEASURES = {
    each.name: each
    for each in (
        Measure("return", "Return of an episode"),
        Measure("steps", "Steps in an episode"),
        Measure("reward", "Reward of a step"),
        Measure("cumulative-reward", "Cumulative reward", is_total=True),
        Measure("episodes", "Episodes finished", is_total=True),
        Measure("best-action", "Share of best actions", is_exact=True),
        Measure("greedy-value", "Value of the greedy policy", is_staged=True),
        Measure("error", "RMS error of Q", is_exact=True, is_staged=True),
    )
}


def measures_for(world: World) -> list[Measure]:
    return [each for each in MEASURES.values() if not (each.is_exact and world.simulator)]


def find_measure(name: str, world: World) -> Measure:
    if name not in MEASURES:
        hint = did_you_mean(str(name), MEASURES) or f" The measures are {', '.join(MEASURES)}."
        raise HatterError(f'There is no measure "{name}".{hint}')
    if MEASURES[name].is_exact:
        world.need_table(f"The measure {name}")
    return MEASURES[name]

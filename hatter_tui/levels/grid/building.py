"""Builds the world of a grid from its checked keys."""

import numpy as np

from hatter_tui.levels.grid.layout import MOVES, Event, GridLayout
from hatter_tui.levels.grid.reading import GridSpec
from hatter_tui.levels.grid.rules import Outcomes, Rules
from hatter_tui.levels.grid.state_names import GridNames
from hatter_tui.levels.grid.state_space import Places
from hatter_tui.world import Bools, Ints, World
from hatter_tui.world.build import check_size, default_max_steps
from hatter_tui.world.names import Repeated

_BLOCK = 60_000  # slots worked on at once: few enough for the processor's cache


def grid_world(
    spec: GridSpec, gamma: float, max_steps: int | None, places: Places | None = None
) -> tuple[World, GridLayout]:
    places = places or Places(spec)
    n_states = len(places.of_state)
    first, outcomes = _all_outcomes(spec, places)
    bag_of, cell_of = np.divmod(places.of_state, places.cells)
    layout = GridLayout(
        tiles=spec.tiles,
        tile_at=spec.tile_at,
        wind=spec.wind,
        slip=spec.slip,
        gust=spec.gust,
        step_reward=spec.step_reward,
        pickups=spec.pickups.tolist(),
        state_at=places.state_at.reshape(places.shape),
        cell_of=cell_of,
        bag_of=bag_of,
        landing=outcomes.landing,
        events=outcomes.events,
    )
    held = [(bag_of >> bit).astype(np.uint8) & 1 for bit in range(len(spec.pickups))]
    row_and_column = np.divmod(cell_of, places.shape[2])
    world = World(
        n_actions=np.full(n_states, spec.moves, dtype=np.int32),
        first=first,
        probability=outcomes.probability,
        next_state=outcomes.next_state,
        reward=outcomes.reward,
        spread=np.empty(0),
        setback=_setbacks(outcomes),
        starts=places.state_at[places.starts],
        start_probability=np.full(len(places.starts), 1 / len(places.starts)),
        gamma=gamma,
        max_steps=max_steps or default_max_steps(n_states),
        state_names=GridNames(layout),
        action_names=Repeated(tuple(MOVES)[: spec.moves], n_states),
        coordinates=np.stack([*row_and_column, *held], axis=1, dtype=np.float64),
    )
    return world, layout


def _setbacks(outcomes: Outcomes) -> Bools:
    """A fall, or a bump that neither paid nor was carried on by the wind or by a tile."""
    events = outcomes.events & ~np.uint8(Event.SLIPPED)
    bumped = (events == Event.BUMPED.value) & (outcomes.reward <= 0)
    return np.asarray(bumped | (events & np.uint8(Event.FELL) != 0))


def _all_outcomes(spec: GridSpec, places: Places) -> tuple[Ints, Outcomes]:
    rules, n_states = Rules(spec, places), len(places.of_state)
    size = _BLOCK // rules.n_slots
    blocks = [places.of_state[start : start + size] for start in range(0, n_states, size)]
    total = 0
    for block in blocks:
        total += rules.count(block)
        check_size(n_states, spec.moves, total)

    types = (np.float64, np.int32, np.float64, np.int32, np.uint8)
    arrays = [np.empty(total, dtype=each) for each in types]
    first, pair = np.zeros(n_states * spec.moves + 1, dtype=np.int32), 0
    for block in blocks:
        counts, found = rules.outcomes(block)
        done = int(first[pair])
        for whole, part in zip(arrays, found, strict=True):
            whole[done : done + len(part)] = part
        first[pair + 1 : pair + 1 + len(counts)] = done + counts.cumsum()
        pair += len(counts)
    return first, Outcomes(*arrays)  # type: ignore[arg-type]

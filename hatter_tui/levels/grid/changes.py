"""A grid whose map changes. Each map makes a world, and all are then numbered alike."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hatter_tui.levels.format.diagnostics import LevelError, Report
from hatter_tui.levels.format.document import read_table
from hatter_tui.levels.grid.building import grid_world
from hatter_tui.levels.grid.layout import GridLayout
from hatter_tui.levels.grid.reading import GridSpec, read_grid
from hatter_tui.levels.grid.schema import CHANGE
from hatter_tui.levels.grid.state_space import Places
from hatter_tui.world import World
from hatter_tui.world.build import check_size
from hatter_tui.world.variants import Stages

MOST_CHANGES = 20


def read_changes(given: Mapping[str, Any], first: GridSpec, report: Report) -> dict[int, GridSpec]:
    """The later maps, by their steps. Raises if one has a mistake."""
    if len(changes := given.get("changes", ())) > MOST_CHANGES:
        raise report.fatal(("grid", "changes"), f"A map may change {MOST_CHANGES} times at most.")
    later: dict[int, GridSpec] = {}
    for index, table in enumerate(changes):
        change = read_table(CHANGE, table, key := ("grid", "changes", index), report)
        if CHANGE.keys() - table.keys():
            report.add(key, "A change needs a step and a map, such as step = 1000.")
        elif change["step"] in later:
            report.add((*key, "step"), "Another change has this step. Keep one of them.")
        elif None not in change.values():
            try:
                spec = read_grid({**given, "map": change["map"]}, Report(report.source, None))
            except LevelError as error:
                faults = [problem.message for problem in error.problems]
            else:
                later[change["step"]], faults = spec, _differences(first, spec)
            for fault in faults:
                report.add((*key, "map"), f"In the map from step {change['step']:,}: {fault}")
    report.stop_if_wrong("grid")
    return dict(sorted(later.items()))


def _differences(first: GridSpec, spec: GridSpec) -> list[str]:
    if spec.tile_at.shape != first.tile_at.shape:
        return ["Give it {:,} rows of {:,}, as the first map has.".format(*first.tile_at.shape)]
    if not np.array_equal(spec.pickups, first.pickups):
        return ["Pickups cannot move. Put them where the first map has them."]
    return []


def changing_world(
    specs: Sequence[GridSpec], steps: Sequence[int], gamma: float, max_steps: int | None
) -> tuple[World, GridLayout]:
    """A cell that any map lets one stand on is a state of all: one may be there as it changes."""
    every = [Places(spec) for spec in specs]
    standing, built = np.any([places.standing for places in every], axis=0), []
    for spec, places in zip(specs, every, strict=True):
        places.number(standing)
        built.append(grid_world(spec, gamma, max_steps, places))
        check_size(1, 1, len(specs) * len(built[-1][0].reward))
    facts = [
        (each.setback, at.events, at.landing, each.reward, each.next_state, each.pair_of_outcome)
        for each, at in built
    ]
    columns = [np.concatenate(column) for column in zip(*facts, strict=True)]
    order = np.lexsort(columns)
    new = np.append(True, np.any([each[order[1:]] != each[order[:-1]] for each in columns], axis=0))
    numbers = np.empty(len(order), np.int64)
    numbers[order] = new.cumsum() - 1
    setback, events, landing, reward, next_state, pair = (each[order[new]] for each in columns)
    first = pair.searchsorted(np.arange(len(built[0][0].first))).astype(np.int32)
    shared = {"first": first, "next_state": next_state, "reward": reward, "setback": setback}
    worlds, layouts = [], list[GridLayout]()
    for (world, layout), places in zip(built, every, strict=True):
        own, numbers = np.split(numbers, [len(world.reward)])
        chances = np.bincount(own, world.probability, len(pair)).astype(np.float64)
        worlds.append(replace(world, probability=chances, **shared))
        state_at = np.where(places.standing.reshape(places.shape), layout.state_at, -1)
        layouts.append(
            replace(
                layout,
                state_at=state_at,
                landing=landing,
                events=events,
                changes_at=steps,
                stages=layouts,
            )
        )
    return Stages(worlds, steps).worlds[0], layouts[0]


def every_way(world: World) -> World:
    """With the outcomes and the starts of all its maps, to see what can ever be reached."""
    if not world.changes_at:
        return world
    starts = np.concatenate([world.at(0, step).starts for step in (0, *world.changes_at)])
    return replace(world, starts=starts, variants=None)

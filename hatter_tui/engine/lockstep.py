"""Runs side by side, taking turns so that none gets far ahead. Races, labs and lessons use it."""

from collections.abc import Callable, Iterable

from hatter_tui.engine.run import FOR_EVER, Run


def take_turns(
    runs: Iterable[Run],
    advance: Callable[[Run, int, int], object],
    steps: int = FOR_EVER,
    episodes: int = FOR_EVER,
) -> bool:
    """One slice for each run that has not yet made so many steps or episodes. False if all have.

    `advance` plays the slice, and is given the steps and episodes that the run still lacks.
    """
    behind = [run for run in runs if run.steps < steps and run.episodes < episodes]
    for run in behind:
        advance(run, steps - run.steps, episodes - run.episodes)
    return bool(behind)

"""Fitting each part to the same recorded steps: the person's own, or a fixed policy's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.experiments import fitting
from hatter_tui.experiments.collecting import collect
from hatter_tui.experiments.judging import judge
from hatter_tui.experiments.seeds import Budget
from hatter_tui.lessons.experiments.frames import (
    STEP,
    Frame,
    Job,
    Picture,
    best_and_par,
    conclusion,
    page_policy,
    picture_of,
    worth_caption,
)
from hatter_tui.lessons.experiments.playing import Play
from hatter_tui.lessons.schema import MOST_COLLECTED
from hatter_tui.solvers.exact import solve
from hatter_tui.text.braille import Series
from hatter_tui.world import World

SECONDS = 4.0  # for all the iterations


def fit(job: Job, plays: Sequence[Play]) -> Iterator[Frame]:
    page, world = job.page, job.page.level.world
    if page.options["policy"] == "yours":
        chunks = [play.experience() for play in plays]
    else:
        episodes = page.options["episodes"]
        budget = Budget(MOST_COLLECTED, episodes) if episodes else Budget(page.options["steps"])
        chunks = list(collect(world, page_policy(page), budget, job.seed, job.progress))
    data = Experience.joined(chunks)
    fits = [
        fitting.fit(
            page.level, data, part.method, part.settings, keep=job.watched, progress=job.progress
        )
        for part in page.cast
    ]
    exact = solve(world, progress=job.progress).values if page.options["chart"] else None

    def frame(pictures: list[Picture], pause: float, share: float) -> Frame:
        curves = {"exact": exact} | {
            part.label: each.values for part, each in zip(page.cast, pictures, strict=True)
        }
        states = np.arange(1, world.n_states + 1)
        series = [Series(name, states, y) for name, y in curves.items() if y is not None]
        return Frame(pictures, pause, share, series if page.options["chart"] else ())

    longest = max(len(each.history) for each in fits)
    for at in range(longest):
        stages = [each.history[min(at, len(each.history) - 1)] for each in fits if each.history]
        if len(stages) == len(fits):
            pictures = [
                picture_of(Knowledge.of_fit(world, each, stage.q), f"iteration {stage.number:,}")
                for each, stage in zip(fits, stages, strict=True)
            ]
            yield frame(pictures, min(SECONDS / longest, 6 * STEP), (at + 1) / longest)
    shared = {"best": best_and_par(job)[0], "played": _best_episode(world, data)}
    pictures, found = [], []
    for each in fits:
        known = Knowledge.of_fit(world, each, each.q)
        greedy = judge(world, policy := fitting.policy_of_fit(world, each), job.progress)
        pictures.append(replace(picture_of(known, worth_caption(world, greedy)), policy=policy))
        counts = {"samples": each.samples, "coverage": each.coverage, "iterations": each.iterations}
        found.append({"value": greedy.shown, "status": each.status.value, **counts, **shared})
    yield from conclusion(job, frame(pictures, 0.0, 1.0), found)


def _best_episode(world: World, data: Experience) -> float:
    over = np.flatnonzero((data.next_state == world.end) | data.cut)
    gains = np.ones(len(data.reward)) if world.scored_by_steps else data.reward
    totals = np.cumsum(gains)[over if len(over) else [-1]]
    return float(np.diff(totals, prepend=0.0).max())

"""Experiments that know the model: exact plans, and dynamic programming step by step."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.lessons.experiments.frames import STEP, Frame, Job, Picture, conclusion, route
from hatter_tui.lessons.lesson import Participant
from hatter_tui.lessons.prose import format_fact
from hatter_tui.solvers import exact
from hatter_tui.solvers.evaluation import evaluate, expected_score, start_value
from hatter_tui.solvers.model import action_values, model_of
from hatter_tui.solvers.stepwise import DynamicProgramming
from hatter_tui.world import Bools, Floats
from hatter_tui.world.policies import best_actions, epsilon_soft, uniform_over

MOST_IMPROVEMENTS = 100
MOST_STEPS = 200_000  # sweeps, improvements or single backups
_PHASES = {"evaluation": "evaluating", "exact evaluation": "evaluated", "improvement": "improved"}


def solve(job: Job) -> Iterator[Frame]:
    """Each part plans for its own γ and ε, and is judged by the level's γ and the page's ε."""
    world, pictures, found = job.page.level.world, [], []
    start = int(world.starts[0])
    for part in job.page.cast:
        values, q, best = _plan(job, part)
        policy = epsilon_soft(uniform_over(best), world.real, job.page.options["epsilon"])
        score = expected_score(world, policy, job.progress)
        pictures.append(Picture(f"scores {format_fact(score)}", values, best, q))
        found.append(
            {
                "value": start_value(world, policy, job.progress),
                "score": score,
                "first": world.action_names[start][int(best[start].argmax())],
                "steps": len(route(world, best)),
            }
        )
    yield from conclusion(job, Frame(pictures), found)


def _plan(job: Job, part: Participant) -> tuple[Floats, Floats, Bools]:
    """Its best actions, with the V and Q that they have under the page's ε, as its caption has."""
    world, gamma, epsilon = job.page.level.world, part.settings["gamma"], part.settings["epsilon"]
    world = world if gamma is None else replace(world, gamma=gamma)
    solution = exact.solve(world, progress=job.progress)
    values, q, best = solution.values, solution.q, solution.best

    def tables(epsilon: float) -> tuple[Floats, Floats]:
        values = evaluate(
            world, epsilon_soft(uniform_over(best), world.real, epsilon), job.progress
        )
        with np.errstate(all="ignore"):
            return values, action_values(model_of(world), values).reshape(q.shape)

    # Policy iteration among ε-greedy policies (Sutton and Barto, section 5.4).
    for _ in range(MOST_IMPROVEMENTS if epsilon else 0):
        (values, q), before = tables(epsilon), best
        best = best_actions(q, world.real, 1e-9)
        if not (before & ~best).any():
            break
    if epsilon != job.page.options["epsilon"]:
        values, q = tables(job.page.options["epsilon"])
    return values, q, best


def sweep(job: Job) -> Iterator[Frame]:
    world = job.page.level.world
    solvers = [DynamicProgramming(world, part.method) for part in job.page.cast]
    phases = dict.fromkeys(solvers, "")

    def frame(pause: float, share: float) -> Frame:
        return Frame([_picture(each, phases[each]) for each in solvers], pause, share)

    for step in range(MOST_STEPS):
        job.progress(share := step / (step + 30))  # nobody knows how many it will take
        if not (busy := [each for each in solvers if not each.converged]):
            break
        reports = [each.step() for each in busy]
        phases |= {each: report.phase for each, report in zip(busy, reports, strict=True)}
        if job.watched:
            turning = any(each.phase in ("improvement", "exact evaluation") for each in reports)
            visible = max(each.largest_change for each in reports) > 0.01
            yield frame(6 * STEP if turning else 2 * STEP if visible else STEP / 7, share)
    else:
        raise HatterError(f"This page has not settled in {MOST_STEPS:,} steps. Lower gamma.")
    counts = "sweeps", "backups", "improvements"
    found = [
        {"value": world.start_value(each.values)} | {name: getattr(each, name) for name in counts}
        for each in solvers
    ]
    yield from conclusion(job, frame(0.0, 1.0), found)


def _picture(solver: DynamicProgramming, phase: str) -> Picture:
    doing = "settled" if solver.converged else _PHASES.get(phase)
    count = f"backup {solver.backups:,}" if phase == "backup" else f"sweep {solver.sweeps:,}"
    chosen = solver.policy > 0
    chosen &= (chosen != solver.world.real).any(axis=1, keepdims=True)  # no arrow for "any"
    caption = " · ".join(filter(None, [count, doing]))
    return Picture(caption, solver.values.copy(), chosen, solver.q.copy())

"""An experiment's input, `Job`, and the frames and pictures that it yields."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from hatter_tui.engine.history import History, Moves, path_of
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.engine.run import Run
from hatter_tui.experiments.judging import Judgement
from hatter_tui.game.policies import policy_named
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.lessons.claims import Facts
from hatter_tui.lessons.lesson import Page
from hatter_tui.lessons.prose import format_fact
from hatter_tui.solvers.exact import solve
from hatter_tui.solvers.finite_horizon import par_of
from hatter_tui.text.braille import Series
from hatter_tui.threads import Progress
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.policies import epsilon_soft
from hatter_tui.world.routes import greedy_route

STEP = 0.14  # seconds for which one move stays on screen


GLIDING_STEP, LONGEST_WALK = 0.05, 150  # seconds and steps, in a simulated world


class Job(NamedTuple):
    page: Page
    seed: int
    progress: Progress  # called often, and may raise to cancel
    watched: bool  # if not, frames may be left out


@dataclass(frozen=True, eq=False)
class Picture:
    """One part's board. Its arrays are its own, so any thread may draw it."""

    caption: str = ""
    values: Floats | None = None
    greedy: Bools | None = None
    q: Floats | None = None
    player: int | None = None
    trail: Sequence[int] = ()  # outcomes
    paid: float | None = None
    seen: Ints | None = None  # how often each card was drawn, while the stacks are a secret
    averages: Floats | None = None  # what each paid, where noise keeps its mean a secret too
    path: Floats | None = None  # in a simulated world: the points so far
    policy: Policy | None = None  # and the greedy policy, once it is learned


@dataclass(frozen=True, eq=False)
class Frame:
    pictures: Sequence[Picture]  # one for each part
    pause: float = 0.0  # seconds that it deserves on screen
    share: float = 1.0  # of the work that is done
    series: Sequence[Series] = ()
    references: Mapping[str, float] = field(default_factory=dict)
    facts: Facts | None = None  # in the last frame only


def page_policy(page: Page) -> Floats:
    world = page.level.world
    policy = cast(Floats, policy_named(page.options["policy"], world))
    return epsilon_soft(policy, world.real, page.options["epsilon"])


def route(world: World, greedy: Bools) -> list[int]:
    return list(greedy_route(world, greedy.__getitem__).outcomes)


def picture_of(known: Knowledge, caption: str) -> Picture:
    return Picture(caption, known.values, known.arrows, known.q)


def best_and_par(job: Job) -> tuple[float, dict[str, float]]:
    """The best value, and a line for a chart. A simulated level has its goal for both."""
    level = job.page.level
    if level.layout.target is not None:
        return level.layout.target, {"goal": level.layout.target}
    solution = solve(level.world, progress=job.progress)
    return solution.start_value, {"par": par_of(level.world, solution, job.progress)}


def worth_caption(world: World, greedy: Judgement) -> str:
    if greedy.estimate:
        return f"simulated: {greedy.estimate.words()}"
    if greedy.never_ends and world.can_end:
        return "greedy policy never ends"
    return f"greedy policy worth {format_fact(greedy.value)}"


def conclusion(job: Job, last: Frame, found: Sequence[Mapping[str, Any]]) -> Iterator[Frame]:
    """Walks each part's route, if the page shows routes, and then gives the facts of each."""
    page, world = job.page, job.page.level.world
    if page.view == "route" and job.watched and world.simulator:
        walks = [_walk(world, each.policy, job.seed) for each in last.pictures]
        for length in range(1, max(map(len, walks)) + 1):
            pictures = [
                replace(
                    each, path=path_of(moves[:length], ()), trail=moves["outcome"][:length].tolist()
                )
                for each, moves in zip(last.pictures, walks, strict=True)
            ]
            yield (last := replace(last, pictures=pictures, pause=GLIDING_STEP))
    elif page.view == "route" and job.watched:
        whole = last.pictures
        routes = [[] if each.greedy is None else route(world, each.greedy) for each in whole]
        for length in range(1, max(map(len, routes)) + 1):
            pairs = zip(whole, routes, strict=True)
            last = replace(last, pictures=[_along(world, each, r[:length]) for each, r in pairs])
            yield replace(last, pause=STEP)
    facts = {
        f"{part.name}.{measure}": fact if isinstance(fact, str) else float(fact)
        for part, own in zip(page.cast, found, strict=True)
        for measure, fact in own.items()
    }
    yield replace(last, pause=0.0, facts=facts)


def _walk(world: World, policy: Policy | None, seed: int) -> Moves:
    """The beginning of one episode."""
    history = History(world, LONGEST_WALK)
    if policy is not None:
        run = Run(world, FOLLOWER, seed=seed, policy=policy)
        run.play(LONGEST_WALK, 1, partial(run.advance, log=history.log))
    return history.moves()


def _along(world: World, picture: Picture, outcomes: list[int]) -> Picture:
    if picture.values is None or picture.greedy is None:
        return picture
    pairs = world.pair_of_outcome[outcomes]
    taken = np.zeros_like(world.real)
    taken.flat[pairs] = True
    reached = int(world.next_state[outcomes[-1]] if outcomes else world.starts[0])
    values = np.where(taken.any(axis=1), picture.values, np.nan)
    player = None if reached == world.end else reached
    return replace(picture, values=values, greedy=taken, player=player, trail=())

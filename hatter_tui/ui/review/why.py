"""Why one action was worse than another, in the level's own numbers and cards."""

import numpy as np

from hatter_tui.game.explain import number, state_label
from hatter_tui.game.review import Mistake, Review, worth
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.solvers.exact import Solution
from hatter_tui.ui.boards.cards import card_text, stack_of
from hatter_tui.ui.boards.scene import Scene
from hatter_tui.ui.review.words import move_name
from hatter_tui.ui.text import Line, clipped, figure, left, right, wrapped
from hatter_tui.world import Bools

MOST_LURES = 20


def points_of(review: Review, solution: Solution, lures: Bools) -> list[Mistake]:
    """The mistakes, and then the lures that the person resisted, as mistakes made no times."""
    made = {(each.state, each.action) for each in review.mistakes}
    resisted = [
        Mistake(s, a, int(solution.best[s].argmax()), solution.values[s] - solution.q[s, a], 0)
        for s, a in np.argwhere(lures)[:MOST_LURES].tolist()
        if (s, a) not in made
    ]
    return review.mistakes + resisted


def why(
    level: Level, solution: Solution, lures: Bools, point: Mistake, width: int, height: int
) -> list[Line]:
    """A sentence, and a row for each action: first the taken, the best and the richest."""
    state, grid = point.state, isinstance(level.layout, GridLayout)
    lines = wrapped(_sentence(level, solution, lures, point), "text", width)[:3]
    heading = ("", "", "pays", "+ later", "= Q*", "then" if grid else "its cards")
    lines.append([(_row(*heading), "muted")])
    wanted = point.action, point.better, *np.flatnonzero(lures[state]).tolist()
    actions = list(dict.fromkeys([*wanted, *range(level.world.n_actions[state])]))
    for action in sorted(actions[: height - len(lines)], key=lambda a: -solution.q[state, a]):
        it, best = worth(level.world, solution, state, action), solution.best[state, action]
        marks = ("best", best), ("you", action == point.action and point.times)
        role = ", ".join(word for word, so in (*marks, ("richest", lures[state, action])) if so)
        cells = (figure(value, 7) for value in (it.now, it.later, it.now + it.later))
        then = _place(level, state, it.leads_to) if grid else _cards(level, state, action)
        ink = "mint bold" if best else "rose" if role else "muted"
        lines.append(
            clipped([(_row(move_name(level, state, action), role, *cells, then), ink)], width)
        )
    return lines


def _row(name: str, role: str, *cells: str) -> str:
    numbers = "".join(right(cell, wide) for cell, wide in zip(cells, (7, 9, 8), strict=False))
    return f"{left(name, 10)} {left(role, 12)}{numbers}  {cells[-1]}"


def _sentence(level: Level, solution: Solution, lures: Bools, point: Mistake) -> str:
    state, names = point.state, level.world.action_names[point.state]
    said = f"{state_label(level, state)}: "
    if point.times:
        often = f" each time, and you took it {point.times:,} times" if point.times > 1 else ""
        said += f"{names[point.action]} loses {number(point.loss)}{often}. "
    if lures[state].any():
        richest = point.action if lures[state, point.action] else int(lures[state].argmax())
        rich, best = (worth(level.world, solution, state, a) for a in (richest, point.better))
        said += (
            f"The richest, {names[richest]}, pays {number(rich.now - best.now)} more than"
            f" {names[point.better]} now, but what follows is worth"
            f" {number(best.later - rich.later)} less."
        )
    return said


def _place(level: Level, state: int, to: int) -> str:
    world = level.world
    return "ends" if to == world.end else "stays" if to == state else world.state_names[to]


def _cards(level: Level, room: int, machine: int) -> str:
    scene = Scene(level, face_up=True)
    cards = stack_of(scene, room, machine).cards[:12]
    return " · ".join(card_text(scene, room, card) for card in cards)

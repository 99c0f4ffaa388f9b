"""The review's explanation of why one action was worse than another, in numbers and cards."""

from itertools import compress

import numpy as np

from hatter_tui.game.review import Mistake, Review, worth
from hatter_tui.levels.level import Level
from hatter_tui.solvers.exact import Solution
from hatter_tui.text.lines import Line, wrapped
from hatter_tui.text.numbers import counted, figure, number
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.kinds.presenter import Presenter
from hatter_tui.world import Bools

MOST_LURES = 20


def points_of(review: Review, solution: Solution, lures: Bools) -> list[Mistake]:
    """The mistakes, and then the lures that the person resisted, as mistakes made no times."""
    made = {(each.state, each.action) for each in review.mistakes}
    resisted = [
        Mistake(s, a, solution.q[s], solution.best[s], 0)
        for s, a in np.argwhere(lures)[:MOST_LURES].tolist()
        if (s, a) not in made
    ]
    return review.mistakes + resisted


def why(presenter: Presenter, lures: Bools, point: Mistake, width: int, height: int) -> list[Line]:
    """A sentence, and a row for each action: first the taken, the best and the richest."""
    level, state = presenter.level, point.state
    lines = wrapped(_sentence(level, lures, point), "text", width)[:3]
    wanted = point.action, point.better, *np.flatnonzero(lures[state]).tolist()
    actions = list(dict.fromkeys([*wanted, *range(level.world.n_actions[state])]))
    actions = sorted(actions[: height - len(lines) - 1], key=lambda a: -point.q[a])
    margin = min(10, max((len(presenter.move_name(state, a)) for a in actions), default=0))
    # Where Q* is on the board too, it gives way to what follows the action.
    widths = [margin, 13, 6, 8, 0 if presenter.draws_actions and width <= 90 else 8]
    rest = width - sum(widths)
    rows = [styled("muted", "", "", "pays", "+ later", "= worth", f"  {presenter.OUTCOME_HEADING}")]
    for action in actions:
        it, best = worth(level.world, state, action, point.q), point.best[action]
        marks = best, action == point.action and point.times, lures[state, action] and not best
        role = ", ".join(compress(("best", "you", "richest"), marks))
        cells = figure(it.now, 5), figure(it.later, 7), figure(it.now + it.later, 7)
        then = presenter.outcome_words(state, action, it.leads_to, rest - 2)
        style = "mint bold" if best else "rose" if role else "muted"
        rows.append(
            styled(style, presenter.move_name(state, action), f" {role}", *cells, f"  {then}")
        )
    return lines + table(rows, [*widths, rest], words=(0, 1, 5))


def _sentence(level: Level, lures: Bools, point: Mistake) -> str:
    state, names = point.state, level.action_labels(point.state)
    said = f"{level.state_label(state)}: "
    if point.times:
        often = f" each of {point.times:,} times" if point.times > 1 else ""
        said += f"{names[point.action]} loses {number(point.loss)}{often}. "
    if point.steps_left:
        left = counted(point.steps_left, level.layout.words.step) + " or fewer" * (point.times > 1)
        said += f"With {left} left, {names[point.better]} is best."
    elif lures[state].any() and not (lures[state] & point.best).any():
        richest = point.action if lures[state, point.action] else int(lures[state].argmax())
        rich, best = (worth(level.world, state, a, point.q) for a in (richest, point.better))
        said += (
            f"The richest, {names[richest]}, pays {number(rich.now - best.now)} more than"
            f" {names[point.better]} now, but what follows is worth"
            f" {number(best.later - rich.later)} less."
        )
    return said


def clue(level: Level, point: Mistake, width: int) -> list[Line]:
    """Which pull lost tea, but not which machine is better."""
    name, lost = level.action_labels(point.state)[point.action], number(point.cost, 1)
    words = (
        f"you pulled {name} {counted(point.times, 'time')}, and that lost about {lost} cups in all."
        " Another machine there is better."
    )
    if point.steps_left:
        left = counted(point.steps_left, level.layout.words.step)
        words = (
            f"with only {left} left, {name} lost about {lost} cups. Near the end, it matters less"
            " where a machine sends you, and more what it pours."
        )
    way_on = "Play again to find out. Or press x to turn the cards over, which ends the puzzle."
    lines = wrapped(f"{level.state_label(point.state)}: {words}", "text", width)
    return [*lines, [], *wrapped(way_on, "muted", width)]

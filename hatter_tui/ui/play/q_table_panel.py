"""The Q-table panel: the places visited, with the last update lit and Q* on request."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from hatter_tui.learners.agent import ACTION, STATE
from hatter_tui.text.lines import Line, Span, window, wrapped
from hatter_tui.text.numbers import figure
from hatter_tui.text.tables import row_label, styled, table
from hatter_tui.ui.play.choices_panel import untried_note
from hatter_tui.ui.play.session import FELT, Session
from hatter_tui.ui.widgets.listing import CHOSEN
from hatter_tui.ui.widgets.panel import Area, Tab
from hatter_tui.world import Bools, Floats


def _paint(session: Session, area: Area) -> list[Line]:
    level, world, focus = session.game.level, session.game.level.world, session.state
    solution = session.solution if session.peeking else None
    steady = not session.controls.moving or session.controls.pace <= FELT  # or it would flicker
    note = steady and session.snapshot.prefers_untried and not session.is_plain
    fit = max(1, (area.height - 1 - note) // (2 if solution else 1))
    listed = _listed(session)
    shown = window(bisect_left(listed, focus) + area.down, fit, len(listed))
    states = listed[shown.start : shown.stop]
    names = [world.state_names[state] for state in states]
    margin = min(max(5, *map(len, names), len(world.state_names[-1])) + 2, area.width // 4 + 1)
    all_fit = area.width - margin >= session.presenter.NARROWEST_COLUMN * world.width
    count = world.width if all_fit else max(1, min(world.width, (area.width - margin) // 7))
    wide = min((area.width - margin) // count, 11)
    lit, actions = _in_view(session, area.across, count)
    known = session.knowledge(np.array(states))
    tried = dict(zip(states, known.tried, strict=True))

    def cells(state: int, q: Floats, greedy: Bools, styles: tuple[str, str]) -> Iterator[Span]:
        for action in (column - session.presenter.first_column(state) for column in actions):
            if not 0 <= action < world.n_actions[state]:
                yield "", ""
                continue
            unvalued = np.isnan(q[action]) and tried[state][action]
            text = "▸" * bool(greedy[action]) + (
                "?" if unvalued else figure(float(q[action]), wide - 2)
            )
            style = styles[bool(greedy[action])] if q[action] == q[action] else "faint"
            yield text, CHOSEN if (state, action) == lit and styles[0] == "text" else style

    word = level.layout.words.state.replace("state", "state" if session.every_panel else "place")
    heads = (session.presenter.action_heading(focus, action, wide) for action in actions)
    rows = [styled("muted", *(f" {head}" for head in (word, *heads)))]
    for state, name, q, greedy in zip(states, names, known.q, known.arrows, strict=True):
        rows.append(
            [row_label(name, state == focus), *cells(state, q, greedy, ("text", "mint bold"))]
        )
        if solution:
            best = cells(state, solution.q[state], solution.best[state], ("lilac", "lilac bold"))
            rows.append([("  Q*", "lilac"), *best])
    lines = table(rows, [margin, *[wide] * count])
    if session.is_plain and not session.game.steps:
        words = "The learner watches you, and notes here how much tea each move is worth."
        words += f" {session.presenter.STATE_NAMING}." * bool(session.presenter.STATE_NAMING)
        return [*lines, *wrapped(words, "muted", area.width)]
    return [*lines, [(untried_note(session), "honey")]] if note else lines


def _in_view(session: Session, across: int, count: int) -> tuple[tuple[int, int] | None, range]:
    """The pair that was last updated, and so many columns, which unless scrolled include it."""
    report, width = session.game.run.agent.report, session.game.level.world.width
    lit = None if session.too_fast_to_read else (int(report[STATE]), int(report[ACTION]))
    last = lit[1] + session.presenter.first_column(lit[0]) if lit and lit[0] >= 0 else 0
    start = max(0, min(across or last - count + 1, width - count))
    return lit, range(start, start + count)


def _listed(session: Session) -> Sequence[int]:
    """In a large world, the visited states are sought only near the player's."""
    if session.every_panel or session.peeking:
        return range(session.game.level.world.n_states)
    near = np.arange(session.snapshot.rows.start, session.snapshot.rows.stop)
    known = session.knowledge(near)
    return list(
        near[(known.tried | (known.visits > 0)).any(axis=1) | (near == session.state)].tolist()
    )


def _reach(session: Session) -> tuple[range, range]:
    at = bisect_left(listed := _listed(session), session.state)
    return range(-at, len(listed) - at), range(session.game.level.world.width)


def _title(session: Session) -> str:
    name = session.game.run.learner.title
    return f"Q-table: {name}, and Q*" if session.peeking else f"{name}'s notes (Q-table)"


Q_TABLE = Tab(
    "Q-table", _paint, _title, lambda session: not session.game.level.world.is_continuous, _reach
)

"""The Q-table panel: the rows around the player, with the last update lit and Q* on request."""

from collections.abc import Iterator

import numpy as np

from hatter_tui.learners.agent import ACTION, STATE
from hatter_tui.text.lines import Line, Span, window
from hatter_tui.text.numbers import figure
from hatter_tui.text.tables import row_label, styled, table
from hatter_tui.ui.play.learner_panel import untried_note
from hatter_tui.ui.play.session import FELT, Session
from hatter_tui.ui.widgets.listing import CHOSEN
from hatter_tui.ui.widgets.panel import Area, Tab
from hatter_tui.world import Bools, Floats


def _paint(session: Session, area: Area) -> list[Line]:
    level, world, focus = session.game.level, session.game.level.world, session.state
    solution = session.solution if session.peeking else None
    steady = not session.controls.moving or session.controls.pace <= FELT  # or it would flicker
    note = steady and session.snapshot.prefers_untried
    fit = max(1, (area.height - 1 - note) // (2 if solution else 1))
    states = window(focus + area.down, fit, world.n_states)
    names = world.state_names[states.start : states.stop]
    margin = min(max(5, *map(len, names), len(world.state_names[-1])) + 2, area.width // 4 + 1)
    all_fit = area.width - margin >= session.presenter.NARROWEST_COLUMN * world.width
    count = world.width if all_fit else max(1, min(world.width, (area.width - margin) // 7))
    wide = min((area.width - margin) // count, 11)
    report = session.game.run.agent.report
    lit = None if session.too_fast_to_read else (int(report[STATE]), int(report[ACTION]))
    start = max(0, min(area.across or (lit[1] - count + 1 if lit else 0), world.width - count))
    actions = range(start, start + count)

    def cells(state: int, q: Floats, greedy: Bools, styles: tuple[str, str]) -> Iterator[Span]:
        for action in actions[: max(0, world.n_actions[state] - start)]:
            text = "▸" * bool(greedy[action]) + figure(float(q[action]), wide - 2)
            style = styles[bool(greedy[action])] if q[action] == q[action] else "faint"
            yield text, CHOSEN if (state, action) == lit and styles[0] == "text" else style

    heads = (session.presenter.action_heading(focus, action, wide) for action in actions)
    rows = [styled("muted", *(f" {head}" for head in (level.layout.words.state, *heads)))]
    known = session.knowledge(np.array(states))
    for state, name, q, greedy in zip(states, names, known.q, known.arrows, strict=True):
        rows.append(
            [row_label(name, state == focus), *cells(state, q, greedy, ("text", "mint bold"))]
        )
        if solution:
            best = cells(state, solution.q[state], solution.best[state], ("lilac", "lilac bold"))
            rows.append([("  Q*", "lilac"), *best])
    lines = table(rows, [margin, *[wide] * count])
    return [*lines, [(untried_note(session), "honey")]] if note else lines


def _reach(session: Session) -> tuple[range, range]:
    world = session.game.level.world
    return range(-session.state, world.n_states - session.state), range(world.width)


def _title(session: Session) -> str:
    return f"Q-table: {session.game.run.learner.title}{', and Q*' * session.peeking}"


Q_TABLE = Tab("Q-table", _paint, _title, reach=_reach)

"""The choices panel: π in this state, the learner's other tables, and its fit."""

from collections.abc import Iterator

import numpy as np

from hatter_tui.text.lines import Line, bar, wrapped
from hatter_tui.text.numbers import counted, figure, number
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.panel import Area, Tab


def alerts_of(session: Session) -> set[str]:
    """What must be said even while this panel is behind a tab."""
    fit = session.game.run.fit(fresh=False)
    diverging = "The fit is diverging." if fit and fit.status == "diverging" else None
    return set(filter(None, [session.controls.trouble, diverging, *_warnings(session)]))


def untried_note(session: Session) -> str:
    start = session.game.run.settings.get("initial_q")
    if start is None:
        return "It takes untried moves first"
    return f"Untried moves start at {number(start)}, so look best"


def _warnings(session: Session) -> Iterator[str]:
    run = session.game.run
    if session.knowledge(np.array([session.state, run.position.last_state])).diverged:
        yield "Its estimates have diverged. Try a smaller α, and R for a fresh learner."
    if run.kernel.refusal:
        yield f"It cannot be compiled, so it runs interpreted: {run.kernel.refusal}"


def _paint(session: Session, area: Area) -> list[Line]:
    run, state = session.game.run, session.state
    lines = _fit(session, area.width) if run.refitter else []
    for warning in _warnings(session):
        lines += wrapped(warning, "rose bold", area.width)
    tables = {name: table[state] for name, table in run.tables().items()}
    if not np.any(tables.get("futures", True)):  # it plans as it leaves a state
        words = f"It has made no plan in {session.game.level.state_label(state)} yet."
        return [
            *wrapped(words, "text", area.width),
            *wrapped(run.learner.summary, "faint", area.width),
        ]
    if "futures" in tables:
        tables["value"] = session.knowledge(np.array([state])).q[0]
    columns = {name: row for name, row in tables.items() if np.ndim(row)}
    names = session.game.level.action_labels(state)
    margin = min(max(map(len, names)) + 1, 10)
    length = area.width - margin - 6 - 8 * len(columns)
    place = "here" if run.world.is_continuous else f"in {session.game.level.state_label(state)}"
    known = "its choices so far" if run.learner.chooses_itself else "chances (π)"
    heads = styled("muted", f"{known} {place}", *columns)
    lines += table([heads], [area.width - 8 * len(columns), *[8] * len(columns)])
    chances = list(enumerate(session.snapshot.probabilities.tolist()))
    if len(chances) > max(4, area.height - 1):  # the likeliest must be in sight
        chances.sort(key=lambda each: -each[1])
    for action, chance in chances:
        cells = (
            figure(float(row[action]), 7, 0 if name == "futures" else 2)
            for name, row in columns.items()
        )
        row = [
            *styled("text", names[action], f"{number(round(100 * chance, 1), 1)}%"),
            *styled("lilac", *cells),
        ]
        [[label, *figures]] = table([row], [margin, 6, *[8] * len(columns)])
        lines.append([label, *bar(chance, max(0, length), "mint"), *figures])
    if session.snapshot.prefers_untried:
        lines += wrapped(
            f"{untried_note(session)}. Arrows show the best tried.", "honey", area.width
        )
    for name in tables.keys() - columns.keys():
        lines.append(
            [(f"the critic's {name} ", "muted"), (figure(float(tables[name]), 9), "lilac")]
        )
    word, marks = ("", []) if session.too_fast_to_read else run.marks()
    if marks:
        lines.append([("◆", "lilac"), (f" {counted(len(marks), 'move')} {word}", "muted")])
    about = wrapped(run.learner.summary, "faint", area.width)
    return [*lines, [], *about] if len(lines) + len(about) < area.height else lines


def _fit(session: Session, width: int) -> list[Line]:
    fit = session.game.run.fit(fresh=False)
    if fit is None or not fit.samples:
        return [[("0 samples · coverage 0% · 0 iterations", "muted")]]
    if fit.status == "no ending":
        words = f"{counted(fit.samples, 'sample')}, and no ending yet, so no move has a value (?)."
        return wrapped(words, "text", width)
    settled = fit.status == "converged"
    return [
        [(counted(fit.samples, "sample"), "text"), (f" · coverage {fit.coverage:.0%}", "text")],
        [
            (f"{counted(fit.iterations, 'iteration')} · ", "text"),
            (fit.status.value, "mint" if settled else "rose bold"),
        ],
        *([] if settled else wrapped(fit.note, "rose", width)),
    ]


CHOICES = Tab(
    "Choices",
    _paint,
    lambda session: f"Choices: {session.game.run.learner.title}",
    lambda session: not session.is_plain,
)

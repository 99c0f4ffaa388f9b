"""The equations panel: a corner of the A w = b that LSPI last solved, with its real numbers."""

from typing import TYPE_CHECKING

import numpy as np

from hatter_tui.game.evaluator import route_of
from hatter_tui.text.lines import Line, wrapped
from hatter_tui.text.numbers import figure
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.panel import Area, Tab

if TYPE_CHECKING:
    from hatter_tui.learners.offline.equations import Unknown
    from hatter_tui.learners.offline.fit import Fit

NAME, CELL = 8, 5  # columns
MOST_SAMPLED = 100_000  # pairs: with more, working out a corner would hold up a frame


def _paint(session: Session, area: Area) -> list[Line]:
    fit = session.game.run.fit(fresh=False)
    if not (fit and fit.equations and fit.weights is not None):  # a rewind has just dropped it
        return []
    count = max(1, min(area.height - 2, (area.width - NAME - 2 * CELL - 5) // CELL))
    tabular = fit.equations.is_tabular
    unknowns = (_along_the_way if tabular else _first_weights)(session, fit)[:count]
    a, b = fit.equations.block(unknowns)
    widths = [NAME, 1, *[CELL] * len(unknowns), 1, CELL + 1, 1, CELL + 1]
    heads = ["", "", "A", *[""] * (len(unknowns) - 1), "", "w", "", "b"]
    rows = [styled("muted", *heads)]
    for (feature, action), row, total in zip(unknowns, a.tolist(), b.tolist(), strict=True):
        name = fit.feature_names[feature]
        name = name if tabular or len(name) <= NAME - 2 else f"φ{feature + 1}"
        name = f"{session.presenter.move_sign(0, action)}:{name}"
        cells = [
            (figure(each, CELL - 1, _digits(each)), "text" if each else "faint") for each in row
        ]
        weight = figure(float(fit.weights[feature, action]), CELL, 1), "mint bold"
        paid = figure(total, CELL, _digits(total)), "honey"
        rows.append(
            [(name, "muted"), ("│", "line"), *cells, ("│", "line"), weight, ("=", "muted"), paid]
        )
    size = int(fit.covered.sum()) if tabular else fit.weights.size
    lines = [
        *table(rows, widths),
        [(f"A corner: {len(unknowns)} of its {size:,} weights.", "muted")],
    ]
    words = "A counts what followed what, b adds up the tea, and w solves them."
    about = wrapped(words, "muted", area.width)
    return lines + about if len(lines + about) <= area.height else lines


def _digits(value: float) -> int:
    return 1 if round(value, 1) % 1 else 0


def _along_the_way(session: Session, fit: "Fit") -> list["Unknown"]:
    """The greedy moves from the start on, whose equations lean on each other. Then any others."""
    world = session.game.level.world
    route = [world.origin(each) for each in route_of(session.game.run).outcomes]
    covered = [(state, action) for state, action in np.argwhere(fit.covered)[:20].tolist()]
    return list(dict.fromkeys([*route, *covered]))


def _first_weights(session: Session, fit: "Fit") -> list["Unknown"]:
    features = range(min(len(fit.feature_names), 20))
    return [(feature, action) for action in range(fit.q.shape[1]) for feature in features]


def _has_equations(session: Session) -> bool:
    fit = session.game.run.fit(fresh=False)
    equations = fit and not session.is_plain and fit.status != "no ending" and fit.equations
    return bool(equations and len(equations.model.state) <= MOST_SAMPLED)


EQUATIONS = Tab(
    "A w = b",
    _paint,
    lambda _: "The equations that it solved (LSTD-Q)",
    _has_equations,
    follows_player=False,
    comes_forward=Session.is_watching,
)

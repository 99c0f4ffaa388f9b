"""The panels of a Q with features: its value at the present state, and the sum that makes that."""

import numpy as np

from hatter_tui.text.lines import Line, bar, clip, wrapped
from hatter_tui.text.numbers import figure
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.panel import Area, Tab
from hatter_tui.world import Floats

MOST_LISTED = 200


def _q_here(session: Session, area: Area) -> list[Line]:
    level, here = session.game.level, session.snapshot.features
    assert here, "continuous states need features"
    q, names = here.q, level.action_labels(session.state)
    finite = q[np.isfinite(q)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    place = level.state_label(session.state, session.snapshot.point)
    lines: list[Line] = [[(clip(f" at {place}", area.width), "muted")]]
    margin, digits = min(max(map(len, names)) + 2, 10), 3 if abs(high) < 10 else 2
    length = min(30, max(0, area.width - margin - 10))
    for name, value in zip(names, q.tolist(), strict=True):
        best, ranked = value == high > low, high > low and low <= value <= high
        mark, style, color = ("▸", "mint bold", "mint") if best else (" ", "text", "lilac")
        [cells] = table([styled(style, mark + name, figure(value, 8, digits))], [margin, 8])
        share = 0.15 + 0.85 * (value - low) / (high - low) if ranked else 0.0
        lines.append([*cells, (" ", ""), *bar(share, length, color)])
    words = "No table has room for every state. Each Q is a sum of features times weights."
    about = wrapped(words, "muted", area.width)
    return lines + about if len(lines + about) <= area.height else lines


def _features(session: Session, area: Area) -> list[Line]:
    here = session.snapshot.features
    assert here, "the tab is offered only then"
    (features, weights), listed = here.held, here.listed()[:MOST_LISTED]
    count = max(1, min(session.game.level.world.n_actions[session.state], (area.width - 18) // 6))
    wide = min(9, (area.width - 20) // count)
    heads = [f"w {session.presenter.move_sign(session.state, action)}" for action in range(count)]

    def cells(values: Floats, style: str) -> Line:
        return styled(style, *(figure(each, wide - 1, 2) for each in values[:count].tolist()))

    rows = [
        styled("muted", f"{features.n_active():,} of {features.size:,}", "φ", *heads),
        [("Q = Σ φw", "mint bold"), ("", ""), *cells(here.q, "mint bold")],
        *(
            [
                (features.name(int(feature)).replace(", ", ","), "text"),
                (figure(amount, 4, 2), "honey"),
                *cells(weights[feature], "text"),
            ]
            for feature, amount in listed
        ),
    ]
    return table(rows, [area.width - 5 - wide * count, 5, *[wide] * count])


Q_HERE = Tab(
    "Q here",
    _q_here,
    lambda session: f"{session.game.run.learner.title}'s rating of each move (Q)",
    lambda session: session.game.level.world.is_continuous,
)
ACTIVE_FEATURES = Tab(
    "Features",
    _features,
    lambda _: "Active features",
    lambda session: session.game.run.linear is not None and not session.is_plain,
)

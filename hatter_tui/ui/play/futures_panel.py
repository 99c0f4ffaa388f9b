"""The futures panel: the tree that MCTS has just grown, or some of a rollout's futures."""

from collections.abc import Sequence

from hatter_tui.learners.learner import Future, Timing
from hatter_tui.text.lines import Line, notice
from hatter_tui.text.numbers import figure
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.panel import Area, Tab

FIGURES = 7  # columns for a count, and for a mean


def _paint(session: Session, area: Area) -> list[Line]:
    world, presenter = session.game.level.world, session.presenter
    if not (futures := session.controls.futures):
        return notice("It imagines futures before each of its own moves.", area.width, area.height)
    origin = world.state_names[world.origin(futures[0].outcomes[0])[0]]
    total = sum(each.tries for each in futures if not each.depth)
    rows = [styled("muted", f"{total:,} from {origin}", "times", "tea")]
    futures = _thickest(futures, area.height - 1)
    for each, stem in zip(futures, _stems(futures), strict=True):
        if each.tries:
            words = presenter.move_name(*world.origin(each.outcomes[-1]))
        else:
            words = "".join(presenter.move_sign(*world.origin(step)) for step in each.outcomes[:80])
        style = "mint bold" if each is futures[0] else "lilac" if each.depth else "text"
        times = f"{each.tries:,}" if each.tries else ""
        rows.append(styled(style, stem + words, times, figure(each.value, FIGURES - 1, 1)))
    return table(rows, [area.width - 2 * FIGURES, FIGURES, FIGURES])


def _thickest(futures: Sequence[Future], room: int) -> list[Future]:
    """Each first move, and as many of the most tried branches as fit."""
    ranked = sorted(range(len(futures)), key=lambda at: (futures[at].depth > 0, -futures[at].tries))
    return [futures[at] for at in sorted(ranked[: max(room, 1)])]


def _stems(futures: Sequence[Future]) -> list[str]:
    """The lines that join each branch to its parent. They are found from the last row up."""
    stems, goes_on = [], set[int]()
    for depth in reversed([each.depth for each in futures]):
        above = "".join("│" if each in goes_on else " " for each in range(1, depth))
        stems.append(above + ("├ " if depth in goes_on else "└ ") if depth else "")
        goes_on = {each for each in goes_on if each < depth} | {depth}
    return stems[::-1]


FUTURES = Tab(
    "Futures",
    _paint,
    lambda _: "Futures that it imagined",
    lambda session: session.game.run.learner.timing is Timing.PLANNING and not session.is_plain,
    comes_forward=Session.is_watching,
)

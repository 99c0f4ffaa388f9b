"""The notebook panel: the cards seen so far, in a world that has cards. A peek shows them all."""

from hatter_tui.text.lines import Line
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.panel import Area, Tab


def _paint(session: Session, area: Area) -> list[Line]:
    most = area.down + 3 * area.height
    return session.presenter.notebook(session.cards(), session.state, area.width, most)


NOTEBOOK = Tab(
    "Notebook",
    _paint,
    lambda session: "Notebook: every card" if session.peeking else "Notebook: cards seen",
    lambda session: session.presenter.has_cards and (session.game.steps or not session.is_plain),
)

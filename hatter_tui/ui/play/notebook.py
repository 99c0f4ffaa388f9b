"""The cards seen at each machine, beginning with the room one is in. A peek shows them all."""

from hatter_tui.game.explain import state_label
from hatter_tui.ui.boards.cards import card_text, stack_of
from hatter_tui.ui.boards.scene import Scene
from hatter_tui.ui.play.panel import Area, Page
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.text import Line, left, wrapped

MOST_ROOMS = 12
NAME = 12  # columns


def cards_of(scene: Scene, room: int, machine: int) -> list[str]:
    return [card_text(scene, room, card) for card in stack_of(scene, room, machine).cards]


def _paint(session: Session, area: Area) -> list[Line]:
    level, scene, lines = session.game.level, session.cards(), []
    rooms = level.world.n_states
    for room in ((session.state + more) % rooms for more in range(min(rooms, MOST_ROOMS))):
        lines.append(
            [(state_label(level, room), "honey bold" if room == session.state else "text bold")]
        )
        for machine, name in enumerate(level.world.action_names[room]):
            cards = [card.replace(" ", "\u00a0") for card in cards_of(scene, room, machine)]
            rows = wrapped(
                ", ".join(cards) or "untried", "text" if cards else "faint", area.width - NAME
            )
            for y, row in enumerate(rows):
                title = f"action {name}" if name.isdecimal() else f"{machine + 1} {name}"
                label = left("" if y else title, NAME - 1) + " "
                lines.append([(label, "muted"), (row[0][0].replace("\u00a0", " "), row[0][1])])
        if len(lines) > area.down + 3 * area.height:
            break
    return lines


NOTEBOOK = Page(
    "Notebook",
    _paint,
    lambda session: "Notebook: every card" if session.peeking else "Notebook: cards seen",
    lambda session: not session.grid,
)

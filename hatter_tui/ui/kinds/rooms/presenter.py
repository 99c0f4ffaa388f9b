"""How rooms and their machines are played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from collections.abc import Sequence
from typing import ClassVar

from hatter_tui.levels.layout import Spot
from hatter_tui.levels.rooms.layout import rooms_of
from hatter_tui.text.lines import Line, left, wrapped
from hatter_tui.ui.base.commands import ARROW_KEY_LIST, ARROW_KEYS, DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.editor import KindEditor
from hatter_tui.ui.kinds.presenter import Painter, Presenter
from hatter_tui.ui.kinds.rooms.cards import card_texts
from hatter_tui.ui.kinds.rooms.editor import RoomsEditor
from hatter_tui.ui.kinds.rooms.painter import RoomsPainter
from hatter_tui.ui.kinds.scene import Scene

NOTEBOOK_ROOMS = 12
NAME = 12  # columns of the notebook


class RoomsPresenter(Presenter):
    PAINTER: ClassVar[type[Painter]] = RoomsPainter
    EDITOR: ClassVar[type[KindEditor]] = RoomsEditor
    # fmt: off
    KEYS: ClassVar[Sequence[Command]] = (
        Command(DIGIT_KEY_LIST, "move({key})", "pull", "Pull a machine (or click it)", "Play", shown_as=lambda s: f"1-{min(s.presenter.world.width, 9)}"),
    )
    CHOOSING_KEYS: ClassVar[Sequence[Command]] = (
        Command(f"{ARROW_KEY_LIST},enter", "move({key})", "choose, ↓ pull", "Choose a machine; ↓ or enter pulls it", "Play", shown_as="←→"),
    )
    # fmt: on
    VERB = "Pull"
    SAME_LUCK, OUTCOME_HEADING = "both draw from stacks shuffled alike", "its cards"
    TOPICS = ("Machines",)
    NARROWEST_COLUMN = 5
    draws_actions = has_cards = counts_cups = True

    def how_to_move(self) -> str:
        return "Pull a machine with its number, or click it"

    def action_for(self, key: str, state: int) -> int | None:
        if key.isdecimal():
            self.chosen = None
            return int(key) - 1
        down, across = ARROW_KEYS.get(key, (1, 0))
        before = -1 if self.chosen is None else self.chosen
        self.chosen = self.level.layout.nearest(state, before + across)[1]
        return self.chosen if down else None

    def describe_spot(self, spot: Spot, cards: Scene) -> tuple[str, str, str]:
        room = rooms_of(self.level).room(spot[0])
        if self.level.layout.action_on(spot) is None:
            return room.name, room.description, ""
        seen = ", ".join(card_texts(cards, *spot))
        about = f"in {room.name}. {room.description}"
        return self.move_name(*spot), about, seen and f" · cards: {seen}"

    def cursor(self, state: int) -> Spot | None:
        return None if self.chosen is None else self.level.layout.nearest(state, self.chosen)

    def next_state_spot(self, spot: Spot, down: int, across: int) -> Spot:
        return self.level.layout.nearest(spot[0] + down + across, 0)

    def usual_aim(self) -> str:
        limit = "before it ends" if self.world.can_end else f"in {self.world.max_steps:,} pulls"
        return f"pour the most tea {limit}."

    def action_heading(self, state: int, action: int, width: int) -> str:
        names = self.world.action_names[state]
        if action < len(names) and names[action].isdecimal():  # it has a number of its own
            return names[action]
        return f"no. {action + 1}" if width > 6 else str(action + 1)

    def action_headings(self, state: int) -> list[str]:
        names = self.world.action_names[state]
        alike = all(each == names for each in self.world.action_names[:50])
        return [
            f" {name}"
            for name in (names if alike else (f"no. {n + 1}" for n in range(self.world.width)))
        ]

    def outcome_words(self, state: int, action: int, leads_to: int, width: int) -> str:
        """The commonest cards, whole, and a count of those that do not fit."""
        texts = card_texts(Scene(self.level, face_up=True), state, action)
        for shown in range(min(len(texts), 12), 0, -1):
            words = ", ".join(texts[:shown] + [f"{len(texts) - shown} more"] * (shown < len(texts)))
            if len(words) <= width:
                break
        return words

    def notebook(self, cards: Scene, state: int, width: int, most_lines: int) -> list[Line]:
        """The cards seen at each machine, beginning with the room that one is in."""
        rooms, lines = self.world.n_states, list[Line]()
        for room in ((state + more) % rooms for more in range(min(rooms, NOTEBOOK_ROOMS))):
            title = self.level.state_label(room), "honey bold" if room == state else "text bold"
            lines.append([title])
            for machine, name in enumerate(self.world.action_names[room]):
                seen = [card.replace(" ", "\u00a0") for card in card_texts(cards, room, machine)]
                label = f"action {name}" if name.isdecimal() else f"{machine + 1} {name}"
                rows = wrapped(
                    ", ".join(seen) or "untried", "text" if seen else "faint", width - NAME
                )
                for y, [(text, style)] in enumerate(rows):
                    start = left("" if y else label, NAME - 1) + " "
                    lines.append([(start, "muted"), (text.replace("\u00a0", " "), style)])
            if len(lines) > most_lines:
                break
        return lines

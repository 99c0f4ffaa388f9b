"""Built rooms: their names, and how many copies of each card their machines hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from hatter_tui.levels.diagrams import Diagram, Graph
from hatter_tui.levels.layout import Layout, Spot, Words
from hatter_tui.levels.level import Level
from hatter_tui.text.numbers import counted
from hatter_tui.world import Ints, World

MOST_IN_A_GRAPH = 30  # states


@dataclass(frozen=True)
class Room:
    name: str
    description: str = ""


@dataclass(frozen=True, eq=False)
class RoomsLayout(Layout):
    """A room is a state, a machine an action, and each card of the file one outcome."""

    kind = "rooms"

    world: World
    rooms: Sequence[Room] = ()  # if they have more to say than the states' names
    copies: Ints | None = None  # by outcome: how many such cards the stack holds, or 0 with a `p`
    drawn_as: str = "casino"  # or "graph", or "table"

    @property
    def look(self) -> str:
        return self.kind if self.drawn_as == "casino" else self.drawn_as

    @property
    def words(self) -> Words:
        return Words("room", "pull", "in", "round") if self.drawn_as == "casino" else Words()

    def diagrams(self, world: World, layer: int) -> list[Diagram]:
        readable = world.n_states <= MOST_IN_A_GRAPH and self.drawn_as != "table"
        return [Graph()] if readable else super().diagrams(world, layer)

    def room(self, state: int) -> Room:
        return self.rooms[state] if self.rooms else Room(self.world.state_names[state])

    def spot_of(self, state: int) -> Spot:
        return state, 0

    def state_on(self, spot: Spot, layer: int) -> int | None:
        return spot[0]

    def action_on(self, spot: Spot) -> int | None:
        """A board may have a spot for the state itself, beside those of its actions."""
        return spot[1] if 0 <= spot[1] < self.world.n_actions[spot[0]] else None

    def spot_of_action(self, state: int, action: int) -> Spot:
        return state, action

    def nearest(self, row: int, column: int) -> Spot:
        room = min(max(row, 0), self.world.n_states - 1)
        return room, min(max(column, 0), int(self.world.n_actions[room]) - 1)

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        action = "machine" if self.drawn_as == "casino" else "action"
        return [
            counted(world.n_states, self.words.state),
            counted(int(world.n_actions.sum()), action),
        ]

    def title_of(self, state: int) -> str:
        return self.room(state).name


def rooms_of(level: Level) -> RoomsLayout:
    assert isinstance(level.layout, RoomsLayout)
    return level.layout

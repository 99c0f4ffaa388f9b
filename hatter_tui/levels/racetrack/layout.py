"""A built track. It is drawn as a grid, with a layer for each velocity."""

from dataclasses import dataclass

from hatter_tui.levels.diagrams import Diagram
from hatter_tui.levels.grid.layout import Event, GridLayout
from hatter_tui.text.numbers import counted
from hatter_tui.world import World

# What each action adds to the speeds up and to the right, as on a keypad.
PUSHES = [(up, right) for up in (-1, 0, 1) for right in (-1, 0, 1)]
PUSH_NAMES = (
    "down-left",
    "down",
    "down-right",
    "left",
    "coast",
    "right",
    "up-left",
    "up",
    "up-right",
)
PUSH_SIGNS = "↙↓↘←·→↖↑↗"


@dataclass(frozen=True, eq=False)
class TrackLayout(GridLayout):
    kind = "racetrack"
    top_speed: int = 4

    def speeds_of(self, state: int) -> tuple[int, int]:
        """Up, and to the right."""
        return divmod(self.layer_of(state), self.top_speed + 1)

    def title_of(self, state: int) -> str:
        return "r{}c{} at ↑{} →{}".format(*self.spot_of(state), *self.speeds_of(state))

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        rows, columns = self.tile_at.shape
        return [f"{columns}x{rows} track", counted(world.n_states, "state")]

    def happenings(self, outcome: int) -> list[str]:
        words = {Event.SLIPPED: "the controls failed", Event.FELL: "crashed"}
        return [text for event, text in words.items() if int(self.events[outcome]) & event]

    def diagrams(self, world: World, layer: int) -> list[Diagram]:
        return [self.tile_map(self.state_at, "", layer)._replace(title="at the best speed")]

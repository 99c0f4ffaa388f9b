"""Gymnasium's lake, cliff and taxi, laid out as grids. States and actions keep their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hatter_tui.levels.diagrams import Diagram, PaperTile
from hatter_tui.levels.grid import plain_text
from hatter_tui.levels.grid.layout import Event, GridLayout
from hatter_tui.levels.grid.tiles import BUILTIN_TILES, Tile
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.state_table import draw_table
from hatter_tui.levels.world_kind import WorldKind, not_from_a_file
from hatter_tui.world import Ints, World

STANDS = {"R": "tomato", "G": "mediumseagreen", "Y": "gold", "B": "dodgerblue"}
ABOARD = len(STANDS)
_WAYS = {"↑": "north", "↓": "south", "→": "east", "←": "west", "P": "pick up", "D": "drop off"}
_LAKE = [
    Tile("F", "ice", color="#7fc4e8"),
    BUILTIN_TILES["S"],
    Tile("H", "hole", ends=True, hazard=True),
    Tile("G", "goal", "🎁", ends=True),
]
_CLIFF = [
    BUILTIN_TILES["."],
    BUILTIN_TILES["S"],
    replace(BUILTIN_TILES["C"], hazard=True),
    BUILTIN_TILES["G"],
]


@dataclass(frozen=True, eq=False)
class ToyLayout(GridLayout):
    kind = "toy-text"

    @property
    def action_titles(self) -> Sequence[str]:  # type: ignore[override]
        return [_WAYS[sign] for sign in self.signs]

    @property
    def about(self) -> str:
        numbered = (f"{action} is {title}" for action, title in enumerate(self.action_titles))
        return f"From Gymnasium. Action {', '.join(numbered)}."

    def title_of(self, state: int) -> str:
        return "{} (r{}c{})".format(state, *self.spot_of(state))


@dataclass(frozen=True, eq=False)
class TaxiLayout(ToyLayout):
    """A layer is a place of the passenger's, with a destination."""

    kind = "taxi"
    stands: Sequence[Spot] = ()
    fences: Sequence[Spot] = ()  # cells with a wall on their right

    def trip(self, layer: int) -> tuple[int, int]:
        """The passenger's stand, or `ABOARD`, and the stand that they want."""
        return divmod(layer, len(STANDS))

    def trip_words(self, layer: int) -> str:
        (passenger, goal), names = self.trip(layer), [*STANDS, "aboard"]
        return f"{names[passenger]} to {names[goal]}"

    def title_of(self, state: int) -> str:
        return f"{super().title_of(state)[:-1]}, {self.trip_words(self.layer_of(state))})"

    def diagrams(self, world: World, layer: int) -> list[Diagram]:
        """The way to the passenger, and the way on."""
        tiles = [PaperTile("", tile.symbol.strip(".")) for tile in self.tiles]
        return [
            self.tile_map(self.state_at[each][None], self.signs, each)._replace(
                tiles=tiles, fences=self.fences, title=f"passenger {self.trip_words(each)}"
            )
            for each in dict.fromkeys([layer, ABOARD * len(STANDS) + self.trip(layer)[1]])
        ]


def toy_layout(environment: Any, world: World) -> ToyLayout | None:
    """None for any other environment."""
    makers = {"FrozenLakeEnv": _lake, "CliffWalkingEnv": _cliff, "TaxiEnv": _taxi}
    for kind in type(environment).__mro__:
        if kind.__module__.startswith("gymnasium.") and kind.__name__ in makers:
            return makers[kind.__name__](environment, world)
    return None


def _next_states(environment: Any, world: World) -> Ints:
    """By outcome. The world itself does not say where an episode ended."""
    table = environment.P
    pairs = (table[state][action] for state, action in np.argwhere(world.real).tolist())
    return np.array([after for each in pairs for chance, after, *_ in each if chance > 0])


def _flat(
    environment: Any, world: World, tiles: list[Tile], tile_at: Ints, signs: str
) -> ToyLayout | None:
    """Each cell has the state of its own number."""
    if (world.n_states, world.width) != (tile_at.size, len(signs)):
        return None
    cells, landing = np.arange(tile_at.size), _next_states(environment, world)
    origin = world.pair_of_outcome // world.width
    fell = (tile_at.take(landing) == 2) | (world.reward <= -100)
    for outcome in np.flatnonzero(fell & (tile_at.take(landing) != 2)):  # off the cliff
        below = origin[outcome] + tile_at.shape[1]
        landing[outcome] = below if below < tile_at.size else min(origin[outcome] + 1, cells[-2])
    events = fell * Event.FELL.value + (landing == origin) * Event.BUMPED.value
    state_at = np.where(tile_at < 2, cells.reshape(tile_at.shape), -1)[None]
    slip = 1 - float(world.probability[: world.first[1]].max())
    rules = (), slip, 0.0, float(np.median(world.reward)), ()
    return ToyLayout(
        tiles, tile_at, *rules, state_at, cells, 0 * cells, landing, events.astype(np.uint8), signs
    )


def _lake(environment: Any, world: World) -> ToyLayout | None:
    letters = np.asarray(environment.desc).astype(str)
    tile_at = np.select([letters == tile.symbol for tile in _LAKE], range(len(_LAKE)))
    return _flat(environment, world, _LAKE, tile_at, "←↓→↑")


def _cliff(environment: Any, world: World) -> ToyLayout | None:
    tile_at = np.zeros(environment.shape, np.int64)
    tile_at[-1] = 1, *[2] * (tile_at.shape[1] - 2), 3
    return _flat(environment, world, _CLIFF, tile_at, "↑→↓←")


def _taxi(environment: Any, world: World) -> ToyLayout | None:
    if (world.n_states, world.width) != (500, 6):
        return None
    cell_of, layer_of = np.divmod(np.arange(500), 20)
    tile_at = np.zeros((5, 5), np.int64)
    tile_at[tuple(np.transpose(environment.locs))] = 1, 2, 3, 4
    tiles = [Tile("."), *(Tile(name, "stand", name, color) for name, color in STANDS.items())]
    walls = np.asarray(environment.desc).astype(str)[1:-1, 2:-1:2] == "|"
    landing = cell_of[_next_states(environment, world)]
    stayed = landing == cell_of[world.pair_of_outcome // 6]
    events = (stayed & (world.pair_of_outcome % 6 < 4)) * Event.BUMPED.value
    return TaxiLayout(
        *(
            tiles,
            tile_at,
            (),
            0.0,
            0.0,
            -1.0,
            (),
            np.arange(500).reshape(5, 5, 20).transpose(2, 0, 1),
        ),
        *(cell_of, layer_of, landing, events.astype(np.uint8), "↓↑→←PD"),
        stands=[tuple(each) for each in environment.locs],
        fences=[(row, column) for row, column in np.argwhere(walls).tolist()],
    )


TOY_TEXT_KIND = WorldKind(
    ToyLayout.kind, {}, not_from_a_file, plain_text.draw_policy, plain_text.draw_state
)
TAXI_KIND = WorldKind(TaxiLayout.kind, {}, not_from_a_file, draw_table)

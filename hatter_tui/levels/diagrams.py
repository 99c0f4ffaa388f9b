"""How a layout would be drawn on paper, as plain values. Exported pictures are made from these."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from hatter_tui.world import Floats, Ints
from hatter_tui.world.simulator import Variable


class PaperTile(NamedTuple):
    role: str = ""  # "wall", "hazard", "goal", or none
    letter: str = ""


class TileMap(NamedTuple):
    states: Ints  # by layer, row and column, or −1. Of several layers, a cell shows its best
    tiles: Sequence[PaperTile]
    tile_at: Ints
    signs: Sequence[str]  # by action. With none, only the route is drawn
    cell_of: Ints  # by state, numbered row by row
    landing: Ints  # by outcome
    fences: Sequence[tuple[int, int]] = ()  # cells with a thin wall on their right
    title: str = ""

    @property
    def has_lines(self) -> bool:
        """Its values can be drawn as a line, and so several sets of them at once."""
        return False


class Chart(NamedTuple):
    """Over one variable, or two."""

    variables: Sequence[Variable]
    states: Ints  # by row, from the top, and column, or −1
    discrete: bool
    codes: Floats  # by state and action: the number that a policy is drawn as
    labels: Mapping[float, str] = {}  # of the codes, unless they are amounts
    amount: str = "action"  # what they are amounts of
    title: str = ""

    @property
    def has_lines(self) -> bool:
        return len(self.variables) == 1


class Graph(NamedTuple):
    """The states in a row, with an ending on either side."""

    has_lines: bool = True


Diagram: TypeAlias = TileMap | Chart | Graph

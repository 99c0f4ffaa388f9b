"""Editing a grid: a cursor, a brush, the list of tiles, and the forms of tiles and rules."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import compress
from typing import Any, cast

import numpy as np
from textual.geometry import Size

from hatter_tui.errors import HatterError
from hatter_tui.levels.format.diagnostics import Problem
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.schema import Field
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import as_typed, table_at
from hatter_tui.levels.format.value_types import SYMBOL, whole
from hatter_tui.levels.grid import edits
from hatter_tui.levels.grid.layout import MOVES, GridLayout
from hatter_tui.levels.grid.map_splicing import floor_of, rows_of, update_keys
from hatter_tui.levels.grid.schema import GRID, TILE
from hatter_tui.levels.grid.tiles import BUILTIN_TILES, TILES, Tile, meant
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import Line, left, spread
from hatter_tui.text.numbers import counted, number
from hatter_tui.ui.base.commands import ARROW_KEYS
from hatter_tui.ui.kinds.editor import KindEditor, Rule, problem_mark, schema_field, schema_fields
from hatter_tui.ui.kinds.grid.editor_keys import KEYS
from hatter_tui.ui.kinds.grid.tiles import describe_tile, legend_entry, style_of_tile
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.ui.widgets.dialogs import Question
from hatter_tui.ui.widgets.listing import CHOSEN, Rows
from hatter_tui.world import MAX_STATES, World

VIEWS = ("best policy and values", "best policy", "tiles only")
_STEPS = ARROW_KEYS | {"pageup": (-10, 0), "pagedown": (10, 0), "home": (0, -10), "end": (0, 10)}
_RIGHT_BUTTON = 3
_SYMBOL = Field(SYMBOL, "The one character that stands for this tile on the map.")
_SIDE = Field(whole(1, MAX_STATES), "Cells are added or cut at the right and the bottom.")
_sketch = lru_cache(1)(edits.sketch)


class GridEditor(KindEditor):
    KEYS = KEYS
    LIST_TITLES, RULES_HINT = ("Tiles", "n new  e change"), "g rules  l level"
    ABOUT = " Typing a tile's character, such as # or G, paints it."

    cursor: Spot = 0, 0
    brush = "#"
    view = 0
    _stroke: object = None  # of the mouse

    @staticmethod
    def can_edit(source: Source) -> bool:
        return 0 < math.prod(edits.shape_of(source)) <= MAX_STATES

    @property
    def palette(self) -> dict[str, Tile]:
        """F is left out while it is only a second floor."""
        own, tiles = table_at(self.source, TILES), edits.tiles_of(self.source)
        return {key: tile for key, tile in tiles.items() if key != "F" or "F" in own or "." in own}

    @property
    def tile(self) -> Tile | None:
        """The one under the cursor."""
        tiles, (row, column) = edits.tiles_of(self.source), self.cursor
        return tiles.get(meant(rows_of(self.source)[row][column:][:1], tiles))

    def settle(self) -> None:
        last = np.subtract(edits.shape_of(self.source), 1)
        self.cursor = tuple(np.clip(self.cursor, 0, last).tolist())
        self.brush = self.brush if self.brush in self.palette else "#"

    def scene(self, size: Size, with_cursor: bool) -> tuple[str, Scene]:
        model, solved, (rows, columns) = self.model, self.model.solved, edits.shape_of(self.source)
        if not (level := model.current and model.current.level):
            layout, before = _sketch(self.source), solved and solved.level and solved.level.layout
            if (
                isinstance(before, GridLayout)
                and before.tile_at.shape == (rows, columns)
                and not model.current
            ):
                # The last policy stays until the next is ready, so that the board does not blink.
                layout = replace(layout, state_at=before.state_at)
            else:
                solved = None
            level = Level("", cast(World, None), layout, self.source)  # tiles need no world
        # Values are written only where each has a line to itself.
        roomy = (
            columns * 5 <= size.width and rows * 2 + any(edits.wind_of(self.source)) < size.height
        )
        view = max(self.view, int(not roomy))
        solution = solved.solution if solved and view < 2 else None
        return VIEWS[view] if solved else "no policy yet", Scene(
            level,
            figures=Figures.exact(solution).at if solution else None,
            digits=1 if view == 0 else None,
            labels={
                each.cell: "!" if each.warning else "✗" for each in model.problems if each.cell
            },
            cursor=self.cursor if with_cursor else None,
            starts=solution is not None,  # arrows hide their captions
        )

    def rows(self) -> Rows:
        tiles = list(self.palette.values())

        def line(row: int, width: int) -> Line:
            tile, chosen = tiles[row], tiles[row].symbol == self.brush
            (sample, style), (words, _) = legend_entry(tile, style_of_tile(tile, tiles))
            start: Line = [
                (("▸" if chosen else " ") + (f"{row + 1} " if row < 9 else "  "), "honey bold"),
                (left(sample, 2), style if sample.strip() or tile.color else "/floor2"),
                (left(words.rstrip(), width - 9), CHOSEN if chosen else "text"),
            ]
            mark = problem_mark(self.model.problems, (*TILES, tile.symbol))
            return spread(start, [mark, (left(tile.symbol, 2), "muted")], width)

        return Rows(len(tiles), list(self.palette).index(self.brush), line)

    def choose_row(self, row: int, twice: bool) -> None:
        self.brush = list(self.palette)[row]
        if twice:
            self.tile_form()

    def status(self) -> tuple[Line, Line]:
        facts, found = [describe_tile(self.tile) if self.tile else "not a tile"], self.model.current
        state = found.level.layout.state_on(self.cursor, 0) if found and found.level else None
        if found and found.solution and state is not None:
            best = ", ".join(compress(MOVES, found.solution.best[state]))
            facts += [f"value {number(found.solution.values[state])}", f"best: {best}"]
        here: Line = [(" r{}c{} ".format(*self.cursor), "lilac bold"), (" · ".join(facts), "text")]
        return here, [(" pen down ", "auto/lilac bold")] if self.pen else []

    def advice(self) -> str:
        brush = describe_tile(self.palette[self.brush])
        return f"Click, drag or press space to paint: {brush}. A digit picks another tile."

    def rules(self) -> list[Rule]:
        grid = {name: field.default for name, field in GRID.items()} | table_at(
            self.source, ("grid",)
        )
        windy = sum(map(bool, edits.wind_of(self.source)))
        grid["wind"] = counted(windy, "column") if windy else "none"
        names = ["step_reward", "slip", "wind", "moves", *filter(grid.get, ("bump_reward", "gust"))]
        own = [
            Rule(
                name.replace("_", " "),
                as_typed(grid[name]),
                ("grid", name),
                partial(self.rules_form, name),
            )
            for name in names
        ]
        size = "{} × {}".format(*edits.shape_of(self.source))
        return [*super().rules(), *own, Rule("rows × cols", size, (), self.size_form)]

    def click(self, scene: Scene, spot: Spot, dragged: bool, button: int) -> None:
        if all(np.less(spot, edits.shape_of(self.source))):
            self._stroke = self._stroke if dragged else object()
            symbol = floor_of(self.source) if button == _RIGHT_BUTTON else self.brush
            cells, self.cursor = _line(self.cursor if dragged else spot, spot), spot
            self.edit(edits.paint, cells, symbol, stroke=self._stroke)

    def takes(self, character: str) -> bool:
        # The first test is the quick one, and every key of every draw comes here.
        return character in edits.tiles_of(self.source) and character in self.palette

    def type(self, character: str) -> None:
        self.brush = character
        self.paint()

    def go_to(self, problem: Problem) -> bool:
        if problem.cell and self.model.current:
            self.cursor = problem.cell
        return bool(problem.cell and self.model.current)

    def update(self, table: Key, changes: Mapping[str, Any]) -> None:
        self.model.change(update_keys(self.source, table, changes))

    def arrow(self, key: str) -> None:
        before, (down, across) = self.cursor, _STEPS[key]
        self.cursor = before[0] + down, before[1] + across
        self.settle()
        if self.pen:
            self.edit(edits.paint, _line(before, self.cursor), self.brush, stroke=self.pen)

    def paint(self, erase: bool = False) -> None:
        symbol = floor_of(self.source) if erase else self.brush
        self.edit(edits.paint, [self.cursor], symbol, stroke=self.pen)

    def toggle_pen(self) -> None:
        self.pen = None if self.pen else object()
        if self.pen:
            self.paint()

    def fill(self) -> None:
        self.edit(edits.fill, self.cursor, self.brush)

    def choose_brush(self, key: str) -> None:
        if int(key) <= len(self.palette):
            self.choose_row(int(key) - 1, twice=False)

    def next_brush(self, by: int) -> None:
        symbols = list(self.palette)
        self.brush = symbols[(symbols.index(self.brush) + by) % len(symbols)]

    def pick(self) -> None:
        self.brush = self.tile.symbol if self.tile and self.tile.symbol in self.palette else "."

    def next_view(self) -> None:
        self.view = (self.view + 1) % len(VIEWS)

    def blow(self, by: int) -> None:
        self.edit(edits.blow, self.cursor[1], by)

    def splice(self, what: str, insert: bool) -> None:
        edit = edits.splice_row if what == "row" else edits.splice_column
        if self.edit(edit, at := self.cursor[what == "column"], insert) and not insert:
            self.screen.notify(f"Deleted {what} {at}. u undoes it.", timeout=4)

    def remove_tile(self) -> None:
        symbol, remove = self.brush, partial(self.edit, edits.remove_tile, self.brush)
        if symbol not in table_at(self.source, TILES):
            remove()  # which says that there is nothing to remove
            return
        builtin = symbol in BUILTIN_TILES
        then = "It goes back to the built-in one" if builtin else "Its cells become floor"
        words = f"Remove the tile {symbol} from the level? {then}."
        self.screen.ask(Question("Remove a tile", words, "keep", y=("remove", remove)))

    def rules_form(self, focus: str = "") -> None:
        names = [name for name in GRID if name not in ("map", "tiles")]
        fields = schema_fields(GRID, names, table_at(self.source, ("grid",)))
        self.open_form("Rules of the grid", fields, partial(self.update, ("grid",)), focus)

    def size_form(self) -> None:
        size = dict(zip(("rows", "columns"), edits.shape_of(self.source), strict=True))

        def accept(changes: dict[str, Any]) -> None:
            sides = (int(changes.get(name) or now) for name, now in size.items())
            self.model.change(edits.resize(self.source, *sides))

        self.open_form(
            "Size", [schema_field(name, _SIDE, now) for name, now in size.items()], accept
        )

    def tile_form(self, new: bool = False) -> None:
        old = None if new else self.brush
        builtin = BUILTIN_TILES.get(old or "")
        table = {name: replace(TILE[name], default=getattr(builtin, name, None)) for name in TILE}
        table["on"] = replace(table["on"], default="enter")
        fields = schema_fields(
            table, ("name", *table), table_at(self.source, (*TILES, old)) if old else {}
        )

        def accept(changes: dict[str, Any]) -> None:
            if not (symbol := SYMBOL.read(changes.pop("character", old))):
                raise HatterError("Give the tile a character, such as m.")
            self.model.change(edits.define_tile(self.source, old, symbol, changes))
            self.brush = symbol

        character = [] if builtin else [schema_field("character", _SYMBOL, old)]
        self.open_form(f"Tile {old}" if old else "New tile", character + fields, accept)


def _line(start: Spot, end: Spot) -> list[Spot]:
    """A quick mouse reports only some of the cells that it crosses."""
    cells = np.linspace(start, end, 1 + int(np.abs(np.subtract(end, start)).max()))
    return [(row, column) for row, column in np.rint(cells).astype(int).tolist()]

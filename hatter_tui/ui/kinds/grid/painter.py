"""Draws a grid as large as there is room for. Only the cells in sight cost anything."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from textual.geometry import Region

from hatter_tui.levels.grid.layout import SIGNS, Event, GridLayout, grid_of
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.levels.layout import Spot
from hatter_tui.text.canvas import merged
from hatter_tui.text.lines import Line, centre, centred, flowed, follow
from hatter_tui.text.numbers import figure
from hatter_tui.ui.base.colors import STEPS, span_of, steps_of
from hatter_tui.ui.kinds.grid.cells import NOTHING, Overlay, cell, cross
from hatter_tui.ui.kinds.grid.ribbon import with_ribbon
from hatter_tui.ui.kinds.grid.tiles import DOOR, FLOOR, FOG, KEY, WALL, legend_entry, style_of_tile
from hatter_tui.ui.kinds.grid.zoom import Scale, choose_scale, scales_for
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.scene import HAT, Figures, Scene
from hatter_tui.world import Ints


class GridPainter(Painter):
    PLAYER = HAT
    layout: GridLayout

    def __init__(self) -> None:
        self._corner: Spot = (0, 0)  # the first cell in sight
        self._focus: tuple[object, ...] = ()
        self._origin, self._scale = (0, 0), Scale(1, 1)
        self._rows = self._columns = range(0)
        self._span: tuple[float, float] | None = None
        self._lower = False  # some value in sight is below the span
        self._ties = False  # some cell in sight has several arrows
        self._met: set[Spot] | None = None  # in blind play, all that is not in fog

    def _lay(self, layout: GridLayout) -> None:
        """Another layout, seen from the same place."""
        self.layout = layout
        styles = (style_of_tile(tile, layout.tiles) for tile in layout.tiles)
        self.tile_styles = [*styles, FOG, FLOOR]
        self._keys = self._keys_of(layout.tiles_used)

    def _keys_of(self, tiles: Sequence[Tile]) -> list[Line]:
        """The legend's entries for these tiles."""
        styles = [style_of_tile(tile, self.layout.tiles) for tile in tiles]
        entries = (
            tuple(legend_entry(tile, style))
            for tile, style in zip(tiles, styles, strict=True)
            if (style.glyph or style.back) and style.glyph != WALL
        )
        keys = [list(entry) for entry in dict.fromkeys(entries)]
        for letter in (tile.needs for tile in tiles if tile.needs):
            if {KEY + letter, DOOR + letter} <= {style.glyph for style in styles}:
                return [[(f"{KEY}{letter} opens {DOOR}{letter} etc.  ", "muted")], *keys]
        return keys

    def hold_still(self, cursor: Spot) -> None:
        self._focus = (cursor, *self._focus[1:])

    def pan(self, down: int, across: int) -> None:
        step = max(1, self._scale.stride)
        self._corner = self._corner[0] + down * step, self._corner[1] + across * step

    def spot_at(self, x: int, y: int) -> Spot | None:
        width, height, stride = self._scale
        row, column = (y - self._origin[1]) // height, (x - self._origin[0]) // width
        row *= 2 if stride else 1
        if 0 <= row < len(self._rows) and 0 <= column < len(self._columns):
            return self._rows[row], self._columns[column]
        return None

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        if scene.level.layout is not getattr(self, "layout", None):
            self._lay(grid_of(scene.level))
        rows, columns = self.layout.tile_at.shape
        legend = height > (rows if whole else min(rows, 6))
        self._lift_fog(scene)
        windy = (
            any(self.layout.wind) and scene.met is None and (height > rows + legend or not whole)
        )
        room = max(1, height - legend - windy)
        least = None if whole else self._least(scene)
        scales = scales_for(rows, columns, width, room, scene.digits is not None)
        self._aim(scene, choose_scale(scales, least, zoom), width, room)
        body = self._map(scene) if self._scale.stride else self._cells(scene)
        head = [self._wind()] if windy else []
        x = max(0, (width - len(self._columns) * self._scale.width) // 2 + scene.jolt)
        foot = self._legend(scene, width, 1 + max(0, room - len(body))) if legend else []
        y = max(0, (room - len(body) - len(foot[1:])) // 2)
        self._origin = x, y + len(head)
        lines: list[Line] = [[] for _ in range(y)]
        lines += [merged([(" " * x, ""), *line]) for line in head + body]
        lines += [[] for _ in range(height - len(foot) - len(lines))]
        if scene.ribbon:
            lines = with_ribbon(lines, scene, scene.ribbon, self._region_of, width)
        return lines + foot

    def _lift_fog(self, scene: Scene) -> None:
        self._met = None
        if scene.met is not None:
            self._met = self.layout.spots_met(scene.level.world, scene.met)
            self._met |= set() if scene.player is None else {self.layout.spot_of(scene.player)}

    def _region_of(self, spot: Spot) -> Region:
        """Where a cell is drawn."""
        width, height, stride = self._scale
        row, column = ((spot[axis] - self._corner[axis]) // max(1, stride) for axis in (0, 1))
        y = row // 2 if stride else row * height
        return Region(self._origin[0] + column * width, self._origin[1] + y, width, height)

    def _least(self, scene: Scene) -> Scale:
        if scene.per_action:
            return Scale(10 if scene.level.world.width == 4 else 15, 3)
        return Scale(2 if scene.digits is None else 4, 1)

    def _aim(self, scene: Scene, scale: Scale, width: int, height: int) -> None:
        """Follow the cursor or the player when it moves, and else stay where the wheel left it."""
        player = None if scene.player is None else self.layout.spot_of(scene.player)
        focus, step = scene.cursor or player, max(1, scale.stride)
        shown = (
            max(1, height // scale.height * (1 + bool(scale.stride))),
            max(1, width // scale.width),
        )
        stay = focus is None or (focus, scale, shown) == self._focus
        ranges = []
        for axis, total in enumerate(self.layout.tile_at.shape):
            aim = None if stay or focus is None else focus[axis]
            start = follow(self._corner[axis], aim, shown[axis] * step, total) // step * step
            ranges.append(range(start, min(total, start + shown[axis] * step), step))
        self._rows, self._columns = ranges
        self._corner = self._rows.start, self._columns.start
        self._focus, self._scale = (focus, scale, shown), scale

    def _in_sight(self, scene: Scene) -> tuple[Ints, Ints, Figures]:
        """Tiles, states and their figures, row by row."""
        tiles = self.layout.tiles_in(scene.layer, self._rows, self._columns)  # −1 is the floor
        if self._met is not None:
            known, tiles = tiles, np.full_like(tiles, -2)  # and −2 the fog
            for row, column in self._met:
                if row in self._rows and column in self._columns:
                    at = self._rows.index(row), self._columns.index(column)
                    tiles[at] = known[at]
        states, found = self._figures(scene)
        values = np.where(states < 0, np.nan, np.nan if found.values is None else found.values)
        self._span = scene.span or span_of(values)
        self._lower = bool(self._span and (values < self._span[0]).any())
        return tiles.ravel(), states, found._replace(values=values)

    def _figures(self, scene: Scene) -> tuple[Ints, Figures]:
        states = self.layout.state_at[scene.layer][np.ix_(self._rows, self._columns)].ravel()
        return states, scene.figures(np.maximum(states, 0)) if scene.figures else Figures()

    def _backs(self, scene: Scene, values: Any) -> list[str]:
        """The heat of each cell, or else its square of the chessboard."""
        names = np.array(
            [*(f"{scene.ramp}{step}" for step in range(STEPS)), "floor", "floor2"], "O"
        )
        squares = STEPS + np.add.outer(self._rows, self._columns).ravel() % 2
        steps = steps_of(values, self._span)
        plain = STEPS if self._scale.stride else squares
        return list(names[np.where(steps < 0, plain, steps)].tolist())

    def _cells(self, scene: Scene) -> list[Line]:
        (width, height), across = self._scale[:2], len(self._columns)
        tiles, states, (values, greedy, q) = self._in_sight(scene)
        assert values is not None
        masks = np.zeros(len(states), np.int64)
        signs = np.array([SIGNS.index(each) for each in self.layout.signs])
        if greedy is not None:
            masks = np.where(states < 0, 0, greedy @ (1 << signs[: greedy.shape[1]]))
        self._ties = bool((masks & (masks - 1)).any())
        figures = [""] * len(states)
        # A smaller cell has room for V alone.
        q = q if scene.per_action and width >= 8 and height >= 3 else None
        if scene.digits is not None and width > 3 and q is None:
            room, digits = min(width - 1 - (height == 1 and width > 4), 7), scene.digits
            figures = [figure(v, room, digits) if v == v else "" for v in values.tolist()]
        overlays = self._row_by_row(self._overlays(scene))
        sizes = [(width, height)] * len(states)
        tile_styles = [self.tile_styles[tile] for tile in tiles.tolist()]
        backs = self._backs(scene, values)
        drawn = list(map(cell, sizes, tile_styles, backs, masks.tolist(), figures, overlays))
        if q is not None:
            signs = signs[: q.shape[1]]
            room = (width - 2) // 2 if q.shape[1] == 4 else (width - 3) // 3
            q, best = q[:, signs.argsort()], masks[:, None] >> np.sort(signs) & 1
            masks = best @ (1 << np.arange(len(signs)))
            for at in np.flatnonzero(states >= 0).tolist():
                sides = tuple(figure(value, room) for value in q[at].tolist())
                drawn[at] = cross((width, height), backs[at], sides, int(masks[at]), overlays[at])
        return [
            [span for each in drawn[start : start + across] for span in each[y]]
            for start in range(0, len(drawn), across)
            for y in range(height)
        ]

    def _map(self, scene: Scene) -> list[Line]:
        """Zoomed out: two cells to a character."""
        tiles, _, found = self._in_sight(scene)
        own = [
            tile_style.color if tile_style.glyph and not tile_style.fills else tile_style.back
            for tile_style in self.tile_styles
        ]
        own = ["rose:45" if color == "abyss" else color for color in own]
        backs = self._backs(scene, found.values)
        dots = [own[tile] or back for tile, back in zip(tiles.tolist(), backs, strict=True)]
        across, stride = len(self._columns), self._scale.stride
        dots += ["page"] * (across * (len(self._rows) % 2))
        lines = [
            [
                (" ", f"/{top}") if top == bottom else ("▀", f"{top}/{bottom}")
                for top, bottom in zip(
                    dots[at : at + across], dots[at + across :][:across], strict=True
                )
            ]
            for at in range(0, len(dots), 2 * across)
        ]
        player = None if scene.player is None else self.layout.spot_of(scene.player)
        for spot, span in (
            (player, ("@", "coal/spot bold")),
            (scene.cursor, ("+", "coal/china bold")),
        ):
            if spot:
                y, x = ((spot[axis] - self._corner[axis]) // stride for axis in (0, 1))
                if 0 <= y // 2 < len(lines) and 0 <= x < across:
                    lines[y // 2][x] = span
        return lines

    def _overlays(self, scene: Scene) -> dict[Spot, Overlay]:
        level, layout = scene.level, self.layout
        found: defaultdict[Spot, dict[str, Any]] = defaultdict(dict)
        for age, outcome in enumerate(scene.trail, 1):
            state = level.world.origin(outcome)[0]
            found[layout.spot_of(state)]["trail"] = 20 * -(-5 * age // len(scene.trail))
        if len(scene.trail) and layout.events[scene.trail[-1]] & Event.FELL:
            found[layout.spot_of_cell(layout.landing[scene.trail[-1]])]["crash"] = True
        for mark in sorted(scene.marks, key=lambda mark: mark.strength):
            if mark.state < len(layout.bag_of) and layout.bag_of[mark.state] == scene.layer:
                style = f"auto/lilac:{40 + 20 * round(3 * min(mark.strength, 1))} bold"
                found[layout.spot_of(mark.state)]["badge"] = layout.signs[mark.action], style
        for spot in self._starts_in_sight() if scene.starts else ():
            found[spot]["badge"] = "S", "coal/spot bold"
        for spot, label in scene.labels.items():
            found[spot]["badge"] = label, f"auto/{scene.label_color} bold"
        if scene.player is not None:
            found[layout.spot_of(scene.player)] |= {"player": True, "glyph": self.PLAYER}
        if scene.cursor:
            found[scene.cursor]["cursor"] = True
        return {spot: Overlay(**parts) for spot, parts in found.items()}

    def _row_by_row(self, found: dict[Spot, Overlay]) -> list[Overlay]:
        """One for each cell in sight."""
        rows, columns = self._rows, self._columns
        overlays = [NOTHING] * (len(rows) * len(columns))
        for (row, column), overlay in found.items():
            if row in rows and column in columns:
                overlays[rows.index(row) * len(columns) + columns.index(column)] = overlay
        return overlays

    def _starts_in_sight(self) -> list[Spot]:
        rows, columns = self._rows, self._columns
        tiles = self.layout.tile_at[rows.start : rows.stop, columns.start : columns.stop]
        is_start = np.array([tile.start for tile in self.layout.tiles])
        return [(rows[y], columns[x]) for y, x in np.argwhere(is_start[tiles]).tolist()]

    def _wind(self) -> Line:
        width, line = self._scale.width, []
        for wind in (self.layout.wind[column] for column in self._columns):
            arrow = "↑" if wind > 0 else "↓"
            text = (
                arrow * abs(wind) if abs(wind) <= min(width, 3) else f"{arrow}{abs(wind)}"[:width]
            )
            line.append((centre(text, width), "mint bold"))
        return line

    def _legend(self, scene: Scene, width: int, height: int) -> list[Line]:
        layout, parts = self.layout, []
        held = [place for bit, place in enumerate(layout.pickups) if scene.layer >> bit & 1]
        if held:
            glyphs = " ".join(self.tile_styles[layout.tile_at.flat[place]].glyph for place in held)
            parts.append([("holding ", "honey bold"), (f"{glyphs}  ", "honey")])
        if self._span and scene.figures and self._span[0] < self._span[1]:
            low, high = (figure(end, 6, 0 if scene.digits == 0 else 1) for end in self._span)
            ramp = [(" ", f"/{scene.ramp}{step}") for step in range(STEPS)]
            parts.append([(f"{'≤' * self._lower}{low} ", "muted"), *ramp, (f" {high}  ", "muted")])
        rows, columns = self._rows, self._columns
        if (rows.stop - rows.start, columns.stop - columns.start) != layout.tile_at.shape:
            window = f"r{rows[0]}–{rows[-1]} c{columns[0]}–{columns[-1]}"
            parts.append([(f"{window} of {'×'.join(map(str, layout.tile_at.shape))}  ", "lilac")])
        player = [(self.PLAYER, "coal/spot"), (" player  ", "muted")]
        parts += [] if scene.player is None else [player]
        parts += self._rules() + [[("↑→", "text bold"), (" a tie  ", "muted")]] * self._ties
        lines = flowed(parts, width)
        if len(lines) > height:  # the hat is the one thing that explains itself
            lines = flowed([part for part in parts if part is not player], width)
        return [centred(line, width) for line in lines[:height]]

    def _rules(self) -> list[Line]:
        """The tiles, the wind and the slip. In blind play, only the tiles that were met."""
        layout = self.layout
        if self._met is not None:
            met = sorted({int(layout.tile_at[spot]) for spot in self._met})
            return [
                [("? not met yet  ", "muted")],
                *self._keys_of([layout.tiles[at] for at in met]),
            ]
        wind = [("↑", "mint bold"), (" gusty wind  " if layout.gust else " wind  ", "muted")]
        slip = [(f"slips {layout.slip:.0%}  ", "muted")]
        stage = next((at for at, each in enumerate(layout.stages) if each is layout), 0)
        changed = [
            [(f"changed at step {at:,}  ", "rose bold")] for at in layout.changes_at[:stage][-1:]
        ]
        changes = [[(f"changes at step {at:,}  ", "lilac")] for at in layout.changes_at[stage:][:1]]
        return [
            *changed,
            *changes,
            *self._keys,
            *[wind] * any(layout.wind),
            *[slip] * bool(layout.slip),
        ]

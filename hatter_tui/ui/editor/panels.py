"""The words around the board: the header, the palette, the outline, the rules and the mistakes."""

from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple

from textual import events

from hatter_tui.game.explain import number
from hatter_tui.levels import schema
from hatter_tui.levels.diagnostics import Problem
from hatter_tui.levels.editing import grids, rooms
from hatter_tui.levels.editing.map_edits import contents, table_at
from hatter_tui.levels.editing.spans import value_at
from hatter_tui.levels.editing.tables import as_typed
from hatter_tui.levels.level import MOVES, GridLayout
from hatter_tui.levels.locate import Key
from hatter_tui.levels.printing import printable
from hatter_tui.levels.tiles import TILES
from hatter_tui.ui.boards.scene import follow
from hatter_tui.ui.boards.tiles import describe, key_to, look_of_tile
from hatter_tui.ui.editor.bench import Bench
from hatter_tui.ui.text import Line, Span, clip, counted, left, spread, width_of, wrapped
from hatter_tui.ui.widgets.painted import Painted

CHOSEN = "coal/spot bold"


class Rows(NamedTuple):
    total: int
    chosen: int | None
    line: Callable[[int, int], Line]  # of a row, at a width


class Listing(Painted):
    """Rows that scroll after the chosen one. A click calls `choose(row, twice)`."""

    def __init__(
        self, rows: Callable[[], Rows], choose: Callable[[int, bool], object], id: str
    ) -> None:
        super().__init__(id=id, classes="framed")
        self._rows, self._choose, self._top = rows, choose, 0
        self._followed: object = None

    def paint(self, width: int, height: int) -> list[Line]:
        total, chosen, line = self._rows()
        aim = None if (chosen, height) == self._followed else chosen
        self._top, self._followed = follow(self._top, aim, height, total), (chosen, height)
        return [line(row, width) for row in range(self._top, min(total, self._top + height))]

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and self._top + offset.y < self._rows().total:
            self._choose(self._top + offset.y, event.chain > 1)

    def on_mouse_scroll_down(self) -> None:
        self._top += 1
        self.repaint()

    def on_mouse_scroll_up(self) -> None:
        self._top -= 1
        self.repaint()


def header(bench: Bench, width: int, height: int) -> list[Line]:
    draft, verdict = bench.draft, bench.current
    state: Span = (
        (" Editing · unsaved ", CHOSEN) if draft.unsaved else (" Editing ", "auto/mint bold")
    )
    place = f" {printable(draft.path.name)} " if draft.path else " no file yet "
    title = as_typed(table_at(bench.source, ()).get("name")) if bench.kind else ""
    name = clip(title or printable(bench.source.stem), width // 3)
    start: Line = [(f" {name}  ", "honey/floor2 bold"), state, (place, "muted/floor2")]
    mistakes = sum(not each.warning for each in bench.problems)
    end: Span = ("solving… ", "muted/floor2")
    if verdict and verdict.solution:
        end = (f"best value {number(verdict.solution.start_value)} ", "text/floor2 bold")
    elif verdict:
        end = (f" ✗ {counted(mistakes, 'mistake')} ", "auto/rose bold")
    room = width - width_of([end]) - 1
    top = spread(spread(start, [], room, "/floor2"), [end], width, "/floor2")
    return [top, spread(*_status(bench), width)]


def _status(bench: Bench) -> tuple[Line, Line]:
    if bench.typing:
        return [(" The file itself. It is checked as you type.", "text")], []
    if bench.kind == "rooms":
        return [(" Each machine is a stack of cards, and a pull draws one at random.", "text")], []
    (row, column), tile, verdict = bench.cursor, bench.tile_at(bench.cursor), bench.current
    facts = [describe(tile) if tile else "not a tile"]
    layout = verdict and verdict.level and verdict.level.layout
    if verdict and verdict.solution and isinstance(layout, GridLayout):
        solution, state = verdict.solution, layout.state_at[0, row, column]
        if state >= 0:
            best = [move for move, good in zip(MOVES, solution.best[state], strict=False) if good]
            facts += [f"value {number(solution.values[state])}", f"best: {', '.join(best)}"]
    here: Line = [(f" r{row}c{column} ", "lilac bold"), (" · ".join(facts), "text")]
    return here, [(" pen down ", "auto/lilac bold")] if bench.pen else []


def palette(bench: Bench) -> Rows:
    tiles = bench.palette if bench.kind == "grid" else []
    symbols = [tile.symbol for tile in tiles]

    def line(row: int, width: int) -> Line:
        tile, chosen = tiles[row], symbols[row] == bench.brush
        (sample, ink), (words, _) = key_to(tile, look_of_tile(tile, tiles))
        start: Line = [
            ("▸" if chosen else " ", "honey bold"),
            (f"{row + 1} " if row < 9 else "  ", "honey bold"),
            (left(sample, 2), ink if sample.strip() or tile.color else "/floor2"),
            (left(words.rstrip(), width - 9), CHOSEN if chosen else "text"),
        ]
        mark = _mark(bench.problems, (*TILES, tile.symbol))
        return spread(start, [mark, (left(tile.symbol, 2), "muted")], width)

    return Rows(len(tiles), symbols.index(bench.brush) if tiles else None, line)


def outline(bench: Bench) -> Rows:
    keys = rooms.outline(bench.source) if bench.kind == "rooms" else []
    known = set(keys) if bench.problems else set()

    def line(row: int, width: int) -> Line:
        key = keys[row]
        given, name = value_at(contents(bench.source), key), printable(str(key[-1]))
        table = given if isinstance(given, dict) else {}
        if len(key) == rooms.IS_ROOM:
            words: Line = [(name, "mint bold"), (f"  {as_typed(table.get('name'))}", "muted")]
        elif len(key) == rooms.IS_MACHINE:
            words = [(f"  {name}", "text bold")]
        else:
            words = _card(table)
        if key == bench.item:
            words = [(left("".join(text for text, _ in words), width - 3), CHOSEN)]
        words = spread([("▸" if key == bench.item else " ", "honey bold"), *words], [], width - 2)
        own = [each for each in bench.problems if item_of(each, known) == key]
        return spread(words, [_mark(own, key)], width)

    return Rows(len(keys), keys.index(bench.item) if keys else None, line)


def item_of(problem: Problem, keys: Container[Key]) -> Key | None:
    """The room, machine or card that a problem is about."""
    lengths = rooms.IS_CARD, rooms.IS_MACHINE, rooms.IS_ROOM
    return next((problem.key[:n] for n in lengths if problem.key[:n] in keys), None)


def _card(card: dict[str, Any]) -> Line:
    count = f"p {as_typed(card['p'])}" if "p" in card else f"{as_typed(card.get('cards', 1))}×"
    pays = as_typed(card.get("reward", 0)) + (
        f"±{as_typed(card['spread'])}" if card.get("spread") else ""
    )
    then = "ends" if card.get("ends") else f"→ {as_typed(card['to'])}" if "to" in card else "stays"
    return [(f"    {count} ", "muted"), (f"pays {pays} ", "honey"), (then, "text")]


def rules(bench: Bench) -> list[tuple[str, str, Key]]:
    """Each has its label, its value in words, and its key."""
    if not bench.kind:
        return []
    top, grid = table_at(bench.source, ()), table_at(bench.source, ("grid",))
    gamma = as_typed(top.get("gamma", schema.LEVEL["gamma"].default))
    found: list[tuple[str, str, Key]] = [("discount γ", gamma, ("gamma",))]
    if bench.kind == "rooms":
        start = as_typed(top.get("start", rooms.outline(bench.source)[0][1]))
        pulls = as_typed(top.get("max_steps", "default"))
        return [*found, ("start", start, ("start",)), ("max steps", pulls, ("max_steps",))]
    grid = {name: field.default for name, field in schema.GRID.items()} | grid
    windy = sum(map(bool, grids.wind_of(bench.source)))
    grid["wind"] = counted(windy, "column") if windy else "none"
    for name in ("step_reward", "slip", "wind", "moves", "bump_reward", "gust"):
        if name not in ("bump_reward", "gust") or grid[name]:
            found.append((name.replace("_", " "), as_typed(grid[name]), ("grid", name)))
    return [*found, ("rows × cols", "{} × {}".format(*grids.shape_of(bench.source)), ())]


def rule_rows(bench: Bench) -> Rows:
    found = rules(bench)

    def line(row: int, width: int) -> Line:
        label, value, key = found[row]
        words: Line = [(f" {label:<12}", "muted"), (left(value, width - 15), "text")]
        return spread(words, [_mark(bench.problems if key else (), key)], width)

    return Rows(len(found), None, line)


def notes(bench: Bench, first: int, width: int, height: int) -> list[Line]:
    """The problems from the `first` on, or else a word on what to do next."""
    problems, lines = bench.problems, list[Line]()
    for problem in (problems[first:] + problems[:first])[:height]:
        words = f"line {problem.line}: " * bench.typing + problem.message
        for y, line in enumerate(wrapped(words, "honey" if problem.warning else "rose", width - 2)):
            lines.append([("  ", "") if y else _mark([problem], ()), (" " * (not y), ""), *line])
    if len(lines) > height:
        lines[height - 1] = [*spread(lines[height - 1], [], width - 1), ("…", "muted")]
    if lines or bench.typing:
        return lines
    if bench.kind == "rooms":
        advice = "Choose a line with ↑↓, and press enter to change it. The green machines are best."
    else:
        brush = describe(grids.tiles_of(bench.source)[bench.brush])
        advice = f"Click, drag or press space to paint: {brush}. A digit picks another tile."
    return wrapped(advice, "muted", width)


def _mark(problems: Sequence[Problem], key: Key) -> Span:
    warnings = [each.warning for each in problems if each.key[: len(key)] == key]
    if not warnings:
        return " ", ""
    return ("!", "honey bold") if all(warnings) else ("✗", "rose bold")

"""A file that is only a map: drawn, from a spreadsheet, as a Python list, or in Berkeley's form."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from hatter_tui.levels.format.map_text import TOO_MANY_CELLS, map_rows
from hatter_tui.levels.format.source import tidy
from hatter_tui.world import MAX_STATES
from hatter_tui.world.build import LARGEST

FENCE = "Remove the ``` lines, which belong to the page that this was copied from."
DELIMITERS = "\t;,"
_LIST_HEAD = re.compile(
    r"(?:\s*+#[^\n]*+)*+\s*+(?:\w++(?::[^=\n]*+)?\s*+=\s*+)?(?:[\w.]*array\(\s*+)?"
    r"(?=[\[(]\s*+(?:[\[(#'\"“‘]|b['\"]))"
)
_LIST_TOKEN = re.compile(
    r"#[^\n]*+|dtype\s*=\s*[^\s,)]++"  # which say nothing of the map
    r"""|b?("[^"\n]*+"|'[^'\n]*+')|([\[\]()\n]|[^\s,;\[\]()]++)"""
)
_KEY_OR_HEADER = re.compile(
    r"""(?m)^[ \t]*+(?:\[++[ \t]*+["']?[a-z_]{2}|["']?[a-z_]{2}[\w."' -]*+=)"""
)
_NUMBER = re.compile(r"[-+−]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_EITHER_WAY = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
_EXIT_SYMBOLS = "ABDEIJKLMNOPQRUVWXYZabdeijklmnopqruvwxyzαβδεζηθλμξπρστφχψωΔΘΛΞΠΣΦΨΩ"

Row = tuple[int, list[str]]  # its line, and its cells


class BareMap(NamedTuple):
    grid: dict[str, Any]  # the keys of [grid] that it stands for
    lines: Sequence[int] = ()  # of each row, unless it is drawn just as a level's own map would be
    mistake: tuple[int, str] | None = None  # with its line


class _MistakeError(Exception):
    """Its arguments are the line and the message."""


def is_toml(text: str, tables: Iterable[str]) -> bool:
    """For a file whose name does not tell. A level must have one of the `tables`."""
    text = _tidy(text)
    if head := _LIST_HEAD.match(text):  # as `start = ["a", "b"]` is too
        table = rf"""(?m)^[ \t]*+\[*+[ \t"']*+(?:{"|".join(tables)})["' \t]*+[\].=]"""
        return bool(re.compile(table).search(text, head.end()))
    return bool(_KEY_OR_HEADER.search(text))


@lru_cache(4)
def read_bare_map(text: str) -> BareMap:
    """Shared, so not to be changed."""
    text = _tidy(text)
    try:
        if (fence := text.find("```")) >= 0:
            raise _MistakeError(1 + text.count("\n", 0, fence), FENCE)
        if max(map(text.count, DELIMITERS + "\n")) > MAX_STATES:
            raise _MistakeError(1, TOO_MANY_CELLS)
        if head := _LIST_HEAD.match(text):
            return _from_list(text, head.end())
        return _from_lines(list(enumerate(text.split("\n"), 1))) or BareMap({"map": text})
    except _MistakeError as error:
        return BareMap({"map": ""}, mistake=(error.args[0], error.args[1]))


def level_text(grid: Mapping[str, Any], rows: Sequence[str]) -> str:
    """A level file with these rows, and the other keys of `grid`."""

    def written(value: Any) -> str:
        if isinstance(value, dict):
            pairs = ", ".join(f"{name} = {written(each)}" for name, each in value.items())
            return f"{{ {pairs} }}" if pairs else "{}"
        return json.dumps(value, ensure_ascii=False)

    drawn = written(rows) if "'" in "".join(rows) else "\n".join(["'''", *rows, "'''"])
    lines = ["[grid]", f"map = {drawn}"]
    lines += [f"{key} = {written(grid[key])}" for key in grid if key not in ("map", "tiles")]
    if tiles := grid.get("tiles"):
        lines += ["[grid.tiles]", *(f"{written(each)} = {written(tiles[each])}" for each in tiles)]
    return "\n".join([*lines, ""])


def _tidy(text: str) -> str:
    """Also without the line by which Excel is told the delimiter."""
    return re.sub(r"\Asep=.(?=\n)", "", tidy(text))


def _from_lines(lines: list[tuple[int, str]]) -> BareMap | None:
    """None for a map that is drawn, or whose tiles only have gaps between them."""
    text = "\n".join(line for _, line in lines)
    delimiter = max(DELIMITERS, key=lambda each: sum(each in line.strip(" ") for _, line in lines))
    if not re.search(r'[0-9_;"]', text):
        rows = map_rows(text, ()) if delimiter in text else []
        if len(set(map(len, rows))) <= 1 and not re.search("[,\t]", "".join(rows)):
            return None
    filled = [line for _, line in lines if line.strip()]
    if 2 * sum(delimiter in line.strip() for line in filled) > len(filled) or (
        all(delimiter in line for line in filled) and not re.search(r"\S +\S", text)
    ):
        cells = [(number, _cells(line, delimiter, number)) for number, line in lines]
        return _from_cells(_without_margins(cells))
    words = [(number, line.split()) for number, line in lines]
    distinct = set(chain.from_iterable(row for _, row in words))
    if re.search("[0-9_]", text) and all(len(w) == 1 or _NUMBER.fullmatch(w) for w in distinct):
        return _from_cells(_without_margins(words))
    return None


def _cells(line: str, delimiter: str, number: int) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise _MistakeError(number, f"This row cannot be read as cells ({error}).") from None
    return [cell.strip() for cell in cells] if line.strip(" ") else []


def _without_margins(rows: list[Row]) -> list[Row]:
    """The blank rows and columns around a map are the spreadsheet's, and not floor."""
    filled = [at for at, (_, cells) in enumerate(rows) if any(cells)]
    if not filled:
        return []
    left = min(next(n for n, cell in enumerate(rows[at][1]) if cell) for at in filled)
    right = max(_filled_length(rows[at][1]) for at in filled)
    return [(line, cells[left:right]) for line, cells in rows[filled[0] : filled[-1] + 1]]


def _filled_length(cells: list[str]) -> int:
    return next(length for length in range(len(cells), 0, -1) if cells[length - 1])


def _from_list(text: str, start: int) -> BareMap:
    """By its tokens, so that nothing is run, and NumPy's print with no commas reads too."""
    lists: list[list[tuple[int, str]]] = [[]]
    line, depth = 1 + text.count("\n", 0, start), 0
    for quoted, other in _LIST_TOKEN.findall(text, start):
        if other == "\n":
            line += 1
        elif other and other in "[]()":
            depth += 1 if other in "[(" else -1
            lists += [[]] * bool(lists[-1])
        elif (quoted or _NUMBER.fullmatch(other)) and depth > 0:
            lists[-1].append((line, other or quoted[1:-1]))
        elif quoted or other:
            advice = 'Put each row or tile in straight quotes, as in "S".'
            advice = advice if depth > 0 else "Leave only the list in the file."
            raise _MistakeError(line, f"{(quoted or other)[:30]} is no part of a map. {advice}")
    if depth > 0:
        raise _MistakeError(line, "The list is not closed. Add a ] at its end.")
    lists = [each for each in lists if each]
    if len(lists) != 1 or re.match(r"[\[(]\s*[\[(]", text[start:]):
        return _from_cells([(each[0][0], [cell.strip() for _, cell in each]) for each in lists])
    numbers, rows = zip(*lists[0], strict=True)
    return _from_lines(lists[0]) or BareMap({"map": list(rows)}, numbers)


def _from_cells(rows: list[Row]) -> BareMap:
    distinct = dict.fromkeys(chain.from_iterable(cells for _, cells in rows))
    _check_cells(rows, distinct)
    symbols, tiles = _exits(distinct, rows)
    symbols |= {"": ".", "_": "."}
    grid = {"map": ["".join(map(symbols.get, cells, cells)) for _, cells in rows] or ""}
    rules = {"step_reward": 0, "tiles": tiles} if tiles else {}
    return BareMap(grid | rules, [line for line, _ in rows])


def _check_cells(rows: list[Row], distinct: Iterable[str]) -> None:
    for cell in distinct:
        if len(cell) > 1 and not _NUMBER.fullmatch(cell):
            advice = "Give each cell one character or a number, and remove any title or header."
            raise _mistake(rows, cell, f"is more than one tile. {advice}")
    top = rows[0][1] if rows else []
    counted = [*map(str, range(len(top) + 1))]
    if len(top) > 1 and (top == counted[:-1] or top in (["", *counted[:-2]], ["", *counted[1:-1]])):
        raise _MistakeError(rows[0][0], "This row numbers the columns. Save the map without it.")


def _exits(distinct: Mapping[str, None], rows: list[Row]) -> tuple[dict[str, str], dict[str, Any]]:
    """The symbol for each number, and the tile of each such symbol."""
    numbers = [cell for cell in distinct if _NUMBER.fullmatch(cell)]
    # Bare digits beside a 0 or a G are codes, such as 1 for a wall. They stay unknown tiles.
    coded = not {"0", "G", "g"}.isdisjoint(distinct) and "_" not in distinct
    if coded and all(len(cell) == 1 for cell in numbers):
        return {}, {}
    symbols, by_reward, taken = {}, dict[float, str](), set(distinct) - set(numbers)
    for cell in numbers:
        reward = float(cell.replace("−", "-").replace(",", "."))
        if _EITHER_WAY.fullmatch(cell):
            raise _mistake(rows, cell, "could have decimals or thousands. Write it with no comma.")
        if abs(reward) > LARGEST:
            raise _mistake(rows, cell, f"is past the limit of {LARGEST:g}.")
        if reward not in by_reward:
            own = f"{reward:.0f}" if reward in range(10) else "+-"[reward < 0]
            free = (each for each in (own[-1], *_EXIT_SYMBOLS) if each not in taken)
            if (symbol := next(free, None)) is None:
                raise _mistake(rows, cell, "is one more kind of exit than there are letters for.")
            taken.add(by_reward.setdefault(reward, symbol))
        symbols[cell] = by_reward[reward]
    exit_tile = {"name": "exit", "on": "leave", "ends": True}
    return symbols, {symbol: {**exit_tile, "reward": paid} for paid, symbol in by_reward.items()}


def _mistake(rows: list[Row], cell: str, fault: str) -> _MistakeError:
    line = next(line for line, cells in rows if cell in cells)
    return _MistakeError(line, f'The cell "{cell[:30]}" {fault}')

"""Changing the cells of a map, in the way that its author typed it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from hatter_tui.errors import HatterError
from hatter_tui.levels.format.bare_map import level_text, read_bare_map
from hatter_tui.levels.format.map_text import map_rows, plain_floor
from hatter_tui.levels.format.scanner import MAP, Key
from hatter_tui.levels.format.source import Source, line_around, newline_of
from hatter_tui.levels.format.table_edits import contents, table_at, update
from hatter_tui.levels.format.toml_edits import Splice, definitions_in, spliced, value_at, written
from hatter_tui.levels.grid.schema import GRID
from hatter_tui.levels.grid.tiles import TILES

_ESCAPED = r"\\u\w{4}|\\U\w{8}|\\.|."


class _Line(NamedTuple):
    start: int
    end: int
    quote: str  # that of the string around it, or none in a bare map
    joint: str  # what stands between it and a row added after it


@lru_cache(4)
def rows_of(source: Source) -> list[str]:
    """As typed, so perhaps ragged or in lower case. Shared, so not to be changed."""
    typed = GRID["map"].kind.read(value_at(contents(source), MAP))
    return map_rows(typed or "", table_at(source, TILES))


def floor_of(source: Source) -> str:
    """The tile that an erased or a new cell gets."""
    return plain_floor(table_at(source, TILES))


def with_spaces_as_dots(source: Source) -> Source:
    """The same map, with a "." written wherever a space would be another tile than that."""
    if source.kind != "toml":
        return source
    typed = GRID["map"].kind.read(value_at(contents(source), MAP))
    return redraw(source, map_rows(typed or "", table_at(source, TILES), floor="."))


def splice_rows(source: Source, at: int, removed: int, added: list[str]) -> Source:
    """Rows come and go as whole lines, so that every comment stays with its own row."""
    source = _drawable(source)
    old, lines = rows_of(source), _lines(source)
    rows = [*old[:at], *added, *old[at + removed :]]
    attempts = []
    if old and len(lines) == len(old):
        attempts = [_MapSplicer(source, lines).whole_lines(at, removed, added)]
    return _first_that_reads(source, attempts, rows) or redraw(source, rows)


def redraw(source: Source, rows: list[str]) -> Source:
    """The least change after which the map reads as `rows`."""
    if rows == rows_of(source):
        return source
    source = _drawable(source)
    if new := _first_that_reads(source, _attempts(source, rows), rows):
        return new
    raise HatterError("The map cannot hold that. Change it in the text.")


def _drawable(source: Source) -> Source:
    """A spreadsheet or a list cannot hold every drawing, so its file is left as it is."""
    in_cells = source.kind == "txt" and read_bare_map(source.text).lines
    return _as_toml(source) if in_cells else source


def _as_toml(source: Source) -> Source:
    text = level_text(read_bare_map(source.text).grid, rows_of(source))
    return replace(source, kind="toml", text=text.replace("\n", newline_of(source.text)))


def _first_that_reads(
    source: Source, attempts: Iterable[list[Splice]], rows: list[str]
) -> Source | None:
    for splices in attempts:
        with suppress(HatterError):
            if rows_of(new := replace(source, text=spliced(source.text, splices))) == rows:
                return new
    return None


def _attempts(source: Source, rows: list[str]) -> Iterator[list[Splice]]:
    """One changed cell can change how spaces are read, and then more must be written out."""
    text, old, lines = source.text, rows_of(source), _lines(source)
    if old and len(lines) >= len(old):
        splicer = _MapSplicer(source, lines[: len(old)])
        if splicer.draws_with_spaces:
            yield splicer.changes(rows, as_space=True)
        yield splicer.changes(rows)
        yield splicer.changes(rows, spell_out=True)
    newline = newline_of(text)
    drawn = newline.join([*rows, ""])
    if source.kind == "txt":
        yield [(text.startswith("\ufeff"), len(text), drawn)]
        return
    for entry in definitions_in(text):
        if entry.key == MAP:
            yield [(entry.value, entry.end, f"'''{newline}{drawn}'''")]
            yield [(entry.value, entry.end, written(rows))]


def _lines(source: Source) -> list[_Line]:
    """From the map's first row on."""
    text, newline = source.text, newline_of(source.text)
    strings = [_Line(text.startswith("\ufeff"), len(text), "", newline)]
    if source.kind != "txt":
        strings = []
        for entry in definitions_in(text):
            if entry.under(MAP) and (mark := text[entry.value]) in "'\"":
                quote = mark * 3 if text.startswith(mark * 3, entry.value) else mark
                joint = newline if len(quote) == 3 else r"\n"
                if entry.key != MAP:
                    indent = text[line_around(text, entry.value)[0] : entry.value]
                    joint = f"{quote},{' ' if indent.strip() else newline + indent}{quote}"
                size = len(quote)
                strings.append(_Line(entry.value + size, entry.end - size, quote, joint))
    lines: list[_Line] = []
    for string in strings:
        row = r"(?:[^\\\r\n]++|\\[^n])*+" if '"' in string.quote else r"[^\r\n]*+"
        pattern = re.compile(rf"({row})(?:\r\n?|\n|\\n|\Z)")
        for found in pattern.finditer(text, string.start, string.end):
            if found[0] and (lines or found[1].strip()):
                lines.append(string._replace(start=found.start(), end=found.end(1)))
    return lines


class _MapSplicer:
    def __init__(self, source: Source, lines: list[_Line]) -> None:
        text, old, floor = source.text, rows_of(source), floor_of(source)
        self._text, self._lines, self._old, self._floor = text, lines, old, floor
        self._gaps = {" ", "\t", r"\t", *([] if "," in table_at(source, TILES) else [","])}
        typed = [text[line.start : line.end] for line in lines]
        self._indent = min(len(each) - len(each.lstrip(" \t")) for each in typed)
        self.draws_with_spaces = any(
            " " in each and each.replace(" ", "").count(floor) < row.count(floor)
            for each, row in zip(typed, old, strict=True)
        )
        first = self._cells(0)
        self._margin = text[lines[0].start : lines[0].start + self._indent]
        self._between = text[first[0][1] : first[1][0]] if len(first) > 1 else ""

    def changes(
        self, rows: list[str], as_space: bool = False, spell_out: bool = False
    ) -> list[Splice]:
        splices: list[Splice] = []
        for number, (old, new) in enumerate(zip(self._old, rows, strict=False)):
            if old == new and not spell_out:
                continue
            line, cells = self._lines[number], self._cells(number)
            for (start, end), was, now in zip(cells, old, new, strict=False):
                if was != now or (spell_out and self._text[start:end] == " "):
                    symbol = " " if as_space and now == self._floor else now
                    splices.append((start, end, _quoted(symbol, line)))
            end = cells[-1][1] if cells else line.start
            if len(new) > len(cells):
                more = "".join(self._between + _quoted(now, line) for now in new[len(cells) :])
                splices.append((end, end, more))
            elif 0 < len(new) < len(cells):
                splices.append((cells[len(new) - 1][1], end, ""))
        return splices + self._rows_changed(rows)

    def _rows_changed(self, rows: list[str]) -> list[Splice]:
        last = self._lines[-1]
        if len(rows) < len(self._old):
            return [(self._lines[len(rows) - 1].end, last.end, "")]
        added = (last.joint + self._typed(row, last) for row in rows[len(self._old) :])
        return [(last.end, last.end, "".join(added))]

    def whole_lines(self, at: int, removed: int, added: list[str]) -> list[Splice]:
        """For a map with a row on each line. New rows go right under the row before them."""
        text, lines, newline = self._text, self._lines, newline_of(self._text)
        like = lines[max(at - 1, 0)]
        head, tail = line_around(text, like.start)
        quote, comma = (like.quote, ",") if len(like.quote) == 1 else ("", "")  # as in a list
        indent = text[head : like.start].removesuffix(quote)
        if indent.strip():
            return []
        gone = [line_around(text, line.start) for line in lines[at : at + removed]]
        before = len(newline) * bool(at)  # the last row may have no line end of its own
        splices = [(start - before, end + len(newline) - before, "") for start, end in gone]
        new = [f"{indent}{quote}{self._typed(row, like)}{quote}{comma}" for row in added]
        if not at:
            place = _before_comments(text, head) if quote else head
            return [*splices, (place, place, "".join(row + newline for row in new))]
        if new and quote and not text[like.end + 1 : tail].lstrip().startswith(","):
            splices.append((like.end + 1, like.end + 1, ","))
        return [*splices, (tail, tail, "".join(newline + row for row in new))]

    def _typed(self, row: str, like: _Line) -> str:
        return self._margin + self._between.join(_quoted(each, like) for each in row)

    def _cells(self, number: int) -> list[tuple[int, int]]:
        line, units = self._lines[number], list[tuple[int, int]]()
        pattern = re.compile(_ESCAPED if '"' in line.quote else ".")
        for found in pattern.finditer(self._text, line.start, line.end):
            joins = units and unicodedata.combining(found[0][0])
            units.append((units.pop()[0] if joins else found.start(), found.end()))
        if self.draws_with_spaces:
            units = units[self._indent :]
        else:
            units = [unit for unit in units if self._text[slice(*unit)] not in self._gaps]
        return units[: len(self._old[number])]


def _before_comments(text: str, line_start: int) -> int:
    """The start of the comment lines that stand right above a line, or else of the line."""
    above = line_around(text, line_start - len(newline_of(text)))[0]
    is_comment = text[above:line_start].lstrip().startswith("#")
    return _before_comments(text, above) if is_comment else line_start


def _quoted(symbol: str, line: _Line) -> str:
    return f"\\{symbol}" if '"' in line.quote and symbol in '"\\' else symbol


def update_keys(source: Source, table: Key, changes: Mapping[Any, Any]) -> Source:
    """As `update`, but a bare map, which has no keys, becomes TOML."""
    if source.kind == "txt" and any(
        value is not None or name in table_at(source, table) for name, value in changes.items()
    ):
        source = _as_toml(source)
    return update(source, table, changes)

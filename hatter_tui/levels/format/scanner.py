"""The TOML scanner: where each key and value stands in a text, which no library reports."""

import re
import tomllib
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from hatter_tui.levels.format.bare_map import read_bare_map
from hatter_tui.levels.format.source import Source, tidy

Key: TypeAlias = tuple[str | int, ...]
MAP = ("grid", "map")  # all that a bare map holds
# A string that was left open matches too, so that no part of a text is scanned twice.
STRING_OR_COMMENT = (
    r"'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'[^'\n]*+'?"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|#[^\n]*+"
)
_TOKEN = re.compile(
    rf"#[^\r\n]*+|{STRING_OR_COMMENT}|\r\n?|[\n\[\]{{}}=,.]|[^\s\ufeff\[\]{{}}=,.#]+"
)
_ENDS_VALUE = ("", ",", "]", "}", "\n", "\r", "\r\n")
_DEEPEST = 40  # parts of a key


def _brackets(depth: int) -> str:
    inner = f"|{_brackets(depth - 1)}" if depth else ""
    return rf"[\[{{](?:[^\[\]{{}}'\"#]++|{STRING_OR_COMMENT}{inner})*+[\]}}]"


@dataclass
class Definition:
    """A header, or a value with its key. The numbers are offsets in the text."""

    kind: Literal["header", "line", "inner"]  # an inner one is between braces or brackets
    key: Key
    owner: Key  # the table or list that it is written in
    start: int
    value: int = 0
    end: int = 0
    names: list[tuple[Key, int, int]] = field(default_factory=list)  # each part of its key

    def under(self, key: Key) -> bool:
        return self.key[: len(key)] == key


class Scanner:
    """Given `wanted` keys, it steps over the insides of all other lists and inline tables."""

    def __init__(self, text: str, wanted: Container[Key] | None = None) -> None:
        self._text, self._wanted = text, wanted
        self._token, self._start, self._end, self._last_end = "", 0, 0, 0
        self._lengths: Counter[Key] = Counter()  # of [[arrays of tables]]

    def definitions(self) -> Iterator[Definition]:
        """In the order of the text. Each has its `end` once those inside it have been given."""
        table: Key = ()
        self._advance()
        while self._token:
            if self._token == "[":
                yield (header := self._header())
                table = header.key
            elif not self._token.isspace():
                yield from self._value(self._named(Definition("line", table, table, self._start)))
            while self._token.strip():  # what is left of a wrong value, such as 0,9
                self._advance()
            self._advance()

    def _advance(self) -> None:
        self._last_end, found = self._end, _TOKEN.search(self._text, self._end)
        while found and found[0][0] == "#":
            found = _TOKEN.search(self._text, found.end())
        self._token = found[0] if found else ""
        if found:
            self._start, self._end = found.span()

    def _header(self) -> Definition:
        header = Definition("header", (), (), self._start)
        self._advance()
        if in_array := self._token == "[":
            self._advance()
        self._named(header)
        for _ in range(1 + in_array):
            self._advance()
        if in_array:
            self._lengths[header.key] += 1
            header.key = (*header.key, self._lengths[header.key] - 1)
        header.owner, header.value, header.end = header.key, header.start, self._last_end
        return header

    def _named(self, found: Definition) -> Definition:
        """Reads a dotted key, and any = after it."""
        while (name := self._token) != "=" and name not in _ENDS_VALUE:
            if name != "." and len(found.key) < _DEEPEST:
                if name[0] in "'\"":
                    name = tomllib.loads(f"k={name}")["k"] if "\\" in name else name[1:-1]
                if found.key in self._lengths:  # [a.b] is inside the latest [[a]]
                    found.key = (*found.key, self._lengths[found.key] - 1)
                found.key = (*found.key, name)
                found.names.append((found.key, self._start, self._end))
            self._advance()
        if name == "=":
            self._advance()
        return found

    def _value(self, found: Definition) -> Iterator[Definition]:
        found.value, closing = self._start, {"[": "]", "{": "}"}.get(self._token)
        yield found
        unwanted = closing and self._wanted is not None and found.key not in self._wanted
        if unwanted and (whole := re.compile(_BRACKETS).match(self._text, self._start)):
            self._end = whole.end()
        elif closing:
            yield from self._items(found.key, closing)
        while self._token not in _ENDS_VALUE or (closing and self._token == closing):
            self._advance()  # past the value, which as a number or a date has several tokens
            closing = None
        found.end = self._last_end

    def _items(self, key: Key, closing: str) -> Iterator[Definition]:
        """Stops on the closing bracket."""
        self._advance()
        index = 0
        while self._token and self._token != closing:
            if self._token in _ENDS_VALUE:
                self._advance()
            elif closing == "}":
                yield from self._value(self._named(Definition("inner", key, key, self._start)))
            else:
                yield from self._value(Definition("inner", (*key, index), key, self._start))
                index += 1


class Locator:
    """The lines of the keys that are `wanted`."""

    def __init__(self, source: Source, wanted: Iterable[Key]) -> None:
        self._lines: dict[Key, int] = {(): 1}
        self._first_rows: dict[Key, int] = {}  # of texts of several lines
        keys = {key[:length] for key in wanted for length in range(1, len(key) + 1)}
        text = tidy(source.text)
        if source.kind == "txt" and (rows := read_bare_map(source.text).lines):
            self._lines |= {(*MAP, row): line for row, line in enumerate(rows)}
        elif source.kind == "txt":
            self._first_rows[MAP] = 1 + text.count("\n", 0, len(text) - len(text.lstrip()))
        elif source.kind == "toml" and keys:
            # Past a syntax error the tokens mean nothing, and what was found before it stands.
            with suppress(RecursionError, ValueError):
                self._find(text, keys)

    def line(self, key: Key, cell: tuple[int, int] | None = None) -> int:
        """The line of a cell of the map, or of the key, or of the nearest table around it."""
        if cell is not None and key in self._first_rows:
            return self._first_rows[key] + cell[0]
        if cell is not None:
            key = (*key, cell[0])
        while key not in self._lines:
            key = key[:-1]
        return self._lines[key]

    def _find(self, text: str, missing: set[Key]) -> None:
        line, counted_to = 1, 0
        for each in Scanner(text, frozenset(missing)).definitions():
            if keys := missing.intersection([each.key, *(name[0] for name in each.names)]):
                line, counted_to = line + text.count("\n", counted_to, each.start), each.start
                self._lines |= dict.fromkeys(keys, line)
                if blank := _LONG_STRING.match(text, each.value):
                    self._first_rows[each.key] = line + blank[0].count("\n")
                missing -= keys
            if not missing:
                return


_BRACKETS = _brackets(5)
_LONG_STRING = re.compile(r"(?:\'{3}|\"{3})\s*+")

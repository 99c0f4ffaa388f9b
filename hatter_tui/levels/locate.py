"""The line of each key in a TOML text, which no TOML library reports."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

from hatter_tui.levels.level import Source

Key: TypeAlias = tuple[str | int, ...]

STRING = (
    r"'''(?:[^']++|'(?!''))*+'{3,5}"
    r'|"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}'
    r"|'[^'\n]*+'"
    r'|"(?:[^"\\\n]++|\\.)*+"'
)
_TOKEN = re.compile(rf"{STRING}|#[^\n]*|[\n\[\]{{}}=,.]|[^\s\[\]{{}}=,.#]+")


def tidy(text: str) -> str:
    """Without a byte-order mark, and with one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


class Locator:
    def __init__(self, source: Source) -> None:
        self._lines: dict[Key, int] = {(): 1}
        self._rows: dict[Key, tuple[int, str]] = {}  # texts of several lines, and where they begin
        text = tidy(source.text)
        if source.kind == "txt":
            self._rows["grid", "map"] = (1, text)
        elif source.kind == "toml":
            self._tokens = _tokens(text)
            # Past a syntax error the tokens mean nothing, and what was found before it stands.
            with suppress(StopIteration, RecursionError, ValueError):
                self._document()
        self._first_rows = {
            key: line + body.count("\n", 0, len(body) - len(body.lstrip()))
            for key, (line, body) in self._rows.items()
        }

    def line(self, key: Key, cell: tuple[int, int] | None = None) -> int:
        """The line of a cell of the map, or of the key, or of the nearest table around it."""
        if cell is not None:
            if key in self._first_rows:
                return self._first_rows[key] + cell[0]
            key = (*key, cell[0])
        while key not in self._lines:
            key = key[:-1]
        return self._lines[key]

    def _advance(self) -> None:
        self._token, self._line = next(self._tokens)

    def _document(self) -> None:
        table: Key = ()
        lengths: Counter[Key] = Counter()  # of [[arrays of tables]]
        while True:
            self._advance()
            if self._token == "[":
                self._advance()
                in_array = self._token == "["
                if in_array:
                    self._advance()
                table = self._key((), "]")
                if in_array:
                    lengths[table] += 1
                    table = (*table, lengths[table] - 1)
                self._lines[table] = self._line
            elif self._token not in "]\n":
                self._pair(table)

    def _key(self, key: Key, stop: str) -> Key:
        while self._token != stop:
            if self._token != ".":
                quoted = self._token[0] in "'\""
                key = (*key, tomllib.loads(f"k={self._token}")["k"] if quoted else self._token)
                self._lines.setdefault(key, self._line)
            self._advance()
        return key

    def _pair(self, table: Key) -> None:
        key = self._key(table, "=")
        self._advance()
        self._value(key)

    def _value(self, key: Key) -> None:
        """Reads one value, and stops on the token that follows it."""
        self._lines.setdefault(key, self._line)
        if closing := {"[": "]", "{": "}"}.get(self._token):
            self._advance()
            index = 0
            while self._token != closing:
                if self._token in ",\n":
                    self._advance()
                elif closing == "}":
                    self._pair(key)
                else:
                    self._value((*key, index))
                    index += 1
        elif "\n" in self._token:
            self._rows[key] = (self._line, self._token[3:-3])
        self._advance()
        while self._token not in ",]}\n":  # the rest of a number or a date
            self._advance()


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token[0] != "#":
            yield token, line
            line += token.count("\n")

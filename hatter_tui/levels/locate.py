"""The lines of keys in a TOML text, which no TOML library reports."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeAlias

from hatter_tui.levels.level import Source

Key: TypeAlias = tuple[str | int, ...]

# A string that was left open matches too, so that no part of a text is scanned twice.
STRING_OR_COMMENT = (
    r"'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'[^'\n]*+'?"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|#[^\n]*+"
)
_TOKEN = re.compile(rf"{STRING_OR_COMMENT}|[\n\[\]{{}}=,.]|[^\s\[\]{{}}=,.#]+")
_DEEPEST = 8


def _brackets(depth: int) -> str:
    inner = f"|{_brackets(depth - 1)}" if depth else ""
    return rf"[\[{{](?:[^\[\]{{}}'\"#]++|{STRING_OR_COMMENT}{inner})*+[\]}}]"


def tidy(text: str) -> str:
    """Without a byte-order mark, and with one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


class Locator:
    """Finds the keys that are `wanted`, and steps over all else."""

    def __init__(self, source: Source, wanted: Iterable[Key]) -> None:
        self._wanted = {key[:length] for key in wanted for length in range(1, len(key) + 1)}
        self._lines: dict[Key, int] = {(): 1}
        self._first_rows: dict[Key, int] = {}  # of texts of several lines
        self._lengths: Counter[Key] = Counter()  # of [[arrays of tables]]
        self._text = tidy(source.text)
        self._token, self._start, self._end, self._line = "", 0, 0, 1
        if source.kind == "txt":
            self._note_rows(("grid", "map"), self._text)
        elif source.kind == "toml" and self._wanted:
            # Past a syntax error the tokens mean nothing, and what was found before it stands.
            with suppress(EOFError, ValueError):
                self._document()

    def line(self, key: Key, cell: tuple[int, int] | None = None) -> int:
        """The line of a cell of the map, or of the key, or of the nearest table around it."""
        if cell is not None and key in self._first_rows:
            return self._first_rows[key] + cell[0]
        if cell is not None:
            key = (*key, cell[0])
        while key not in self._lines:
            key = key[:-1]
        return self._lines[key]

    def _advance(self) -> None:
        found = _TOKEN.search(self._text, self._end)
        if found is None:
            raise EOFError
        self._line += self._text.count("\n", self._start, found.start())
        self._token, (self._start, self._end) = found[0], found.span()
        if self._token[0] == "#":
            self._advance()

    def _document(self) -> None:
        table: Key = ()
        while len(self._lines) <= len(self._wanted):
            self._advance()
            if self._token == "[":
                self._advance()
                if in_array := self._token == "[":
                    self._advance()
                table = self._key((), "]")
                if in_array:
                    self._lengths[table] += 1
                    table = self._note((*table, self._lengths[table] - 1))
            elif self._token not in "]\n":
                self._pair(table)
                while self._token != "\n":  # what is left of a wrong value, such as 0,9
                    self._advance()

    def _note(self, key: Key) -> Key:
        if len(key) > _DEEPEST:
            return key[:_DEEPEST]
        if key in self._wanted:
            self._lines.setdefault(key, self._line)
        return key

    def _note_rows(self, key: Key, text: str) -> None:
        self._first_rows[key] = self._line + text.count("\n", 0, len(text) - len(text.lstrip()))

    def _key(self, key: Key, stop: str) -> Key:
        while self._token != stop:
            name = self._token
            if name[0] in "'\"":
                name = tomllib.loads(f"k={name}")["k"] if "\\" in name else name[1:-1]
            if self._token != ".":
                key = self._note((*key, name))
            elif key in self._lengths:  # [a.b] is inside the latest [[a]]
                key = (*key, self._lengths[key] - 1)
            self._advance()
        return key

    def _pair(self, table: Key) -> None:
        key = self._key(table, "=")
        self._advance()
        self._value(key)

    def _value(self, key: Key) -> None:
        """Reads one value, and stops on the token that follows it."""
        closing = {"[": "]", "{": "}"}.get(self._token)
        if closing and key in self._wanted:
            self._advance()
            index = 0
            while self._token != closing:
                if self._token in ",\n":
                    self._advance()
                elif closing == "}":
                    self._pair(key)
                else:
                    self._value(self._note((*key, index)))
                    index += 1
        elif closing and (whole := re.compile(_BRACKETS).match(self._text, self._start)):
            self._end = whole.end()
        elif "\n" in self._token:
            self._note_rows(key, self._token[3:])
        self._advance()
        while self._token not in ",]}\n":  # the rest of a number or a date
            self._advance()


_BRACKETS = _brackets(5)

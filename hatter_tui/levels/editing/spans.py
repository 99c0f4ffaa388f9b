"""Where each key and value stands in a valid TOML text, so that an edit can touch only those."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from hatter_tui.levels.diagnostics import Report
from hatter_tui.levels.document import parse
from hatter_tui.levels.level import Source
from hatter_tui.levels.locate import STRING_OR_COMMENT, Key

Splice: TypeAlias = tuple[int, int, str]  # from, to, and the text that goes there

_TOKEN = re.compile(
    rf"#[^\r\n]*+|{STRING_OR_COMMENT}|\r\n?|[\n\[\]{{}}=,.]|[^\s\ufeff\[\]{{}}=,.#]+"
)
_ENDS_VALUE = ("", ",", "]", "}", "\n", "\r", "\r\n")


@dataclass
class Entry:
    kind: Literal["header", "line", "inner"]  # an inner one is between braces or brackets
    key: Key
    owner: Key  # the table or list that it is written in
    start: int
    value: int = 0
    end: int = 0
    names: list[tuple[Key, int, int]] = field(default_factory=list)  # each part of its key

    def under(self, key: Key) -> bool:
        return self.key[: len(key)] == key


@lru_cache(4)
def data_of(text: str) -> dict[str, Any]:
    """Shared, so not to be changed. Raises if the text is not valid TOML."""
    report = Report(Source("toml", text, "level"), None)
    data = parse(report)
    report.stop_if_wrong()
    return data


def value_at(data: Any, key: Key) -> Any:
    """None where there is nothing."""
    for part in key:
        if isinstance(data, list) and isinstance(part, int) and part < len(data):
            data = data[part]
        else:
            data = data.get(part) if isinstance(data, dict) else None
    return data


@lru_cache(4)
def entries_of(text: str) -> list[Entry]:
    data_of(text)
    return _Scanner(text).entries


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        parts += [text[done:start], new]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def line_around(text: str, at: int) -> tuple[int, int]:
    """Without its line end, or a byte-order mark."""
    start = max(text.rfind("\n", 0, at), text.rfind("\r", 0, at), text.startswith("\ufeff") - 1)
    end = re.compile(r"[\r\n]|\Z").search(text, at)
    assert end
    return start + 1, end.start()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.entries: list[Entry] = []
        self._tokens = (found for found in _TOKEN.finditer(text) if found[0][0] != "#")
        self._token, self._start, self._end, self._last_end = "", 0, 0, 0
        self._lengths: dict[Key, int] = {}  # of [[arrays of tables]]
        table: Key = ()
        self._advance()
        while self._token:
            if self._token == "[":
                table = self._header()
            elif self._token.isspace():
                self._advance()
            else:
                self._value(self._named(Entry("line", table, table, self._start), "="))

    def _advance(self) -> None:
        found, self._last_end = next(self._tokens, None), self._end
        self._token = found[0] if found else ""
        if found:
            self._start, self._end = found.span()

    def _header(self) -> Key:
        entry = Entry("header", (), (), self._start)
        self._advance()
        if in_array := self._token == "[":
            self._advance()
        self._named(entry, "]")
        if in_array:
            self._advance()
            self._lengths[entry.key] = self._lengths.get(entry.key, 0) + 1
            entry.key = (*entry.key, self._lengths[entry.key] - 1)
        entry.owner, entry.value, entry.end = entry.key, entry.start, self._last_end
        self.entries.append(entry)
        return entry.key

    def _named(self, entry: Entry, stop: str) -> Entry:
        while (name := self._token) != stop:
            if name != ".":
                name = tomllib.loads(f"k={name}")["k"] if name[0] in "'\"" else name
                if entry.key in self._lengths:
                    entry.key = (*entry.key, self._lengths[entry.key] - 1)
                entry.key = (*entry.key, name)
                entry.names.append((entry.key, self._start, self._end))
            self._advance()
        self._advance()
        return entry

    def _value(self, entry: Entry) -> None:
        self.entries.append(entry)
        entry.value, key, index = self._start, entry.key, 0
        closing = {"[": "]", "{": "}"}.get(self._token)
        self._advance()
        while closing and self._token != closing:
            if self._token in _ENDS_VALUE:
                self._advance()
            elif closing == "}":
                self._value(self._named(Entry("inner", key, key, self._start), "="))
            else:
                self._value(Entry("inner", (*key, index), key, self._start))
                index += 1
        if closing:
            self._advance()
        while self._token not in _ENDS_VALUE:  # the rest of a number or a date
            self._advance()
        entry.end = self._last_end

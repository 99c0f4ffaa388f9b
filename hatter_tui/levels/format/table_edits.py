"""Changing the keys of any table of a level, and reading what is typed for them in a form."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.levels.format.document import bare_map
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.toml_edits import data_of, put, value_at
from hatter_tui.levels.format.value_types import ValueType
from hatter_tui.text.printable import printable


def contents(source: Source) -> dict[str, Any]:
    return bare_map(source) if source.kind == "txt" else data_of(source.text)


def table_at(source: Source, key: tuple[str | int, ...]) -> dict[str, Any]:
    found = value_at(contents(source), key)
    return found if isinstance(found, dict) else {}


def update(source: Source, table: Key, changes: Mapping[Any, Any]) -> Source:
    """None removes a key."""
    text = source.text
    for name, value in changes.items() if source.kind == "toml" else ():
        old = value_at(data_of(text), (*table, name))
        if isinstance(old, list) and isinstance(value, list) and len(old) == len(value):
            for index in (index for index, each in enumerate(value) if each != old[index]):
                text = put(text, (*table, name, index), value[index])
        else:
            text = put(text, (*table, name), value)
    return replace(source, text=text)


def as_typed(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{as_typed(name)} = {as_typed(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(as_typed, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else printable(re.sub(r"\s*\n\s*", " ", str(value)))


def read_typed(name: str, kind: ValueType, typed: str) -> Any:
    """The value for the file, or None if nothing is typed."""
    if not (typed := typed.strip()):
        return None
    several = kind.read({}) is not None  # it takes a table, so names with weights may be typed
    for value in _meanings(typed, several):
        if kind.read(value) is not None:
            return value
    expects = re.sub(r",? in quotes|\"", "", kind.expects)
    raise HatterError(f"{name} must be {expects}.{did_you_mean(typed[:50], kind.words)}")


def _meanings(typed: str, several: bool) -> Iterator[Any]:
    parts = [part.strip() for part in typed.split(",")]
    if several and all("=" in part for part in parts):
        pairs = (part.rsplit("=", 1) for part in parts)
        yield {name.strip(): _number(weight.strip()) for name, weight in pairs}
    if several and len(parts) > 1:
        yield parts
    if not several:  # where names are expected, 007 is no number
        yield _number(typed)
    yield typed
    yield [_number(part) for part in re.split(r"[\s,]+", typed.strip("[], "))]


def _number(typed: str) -> int | float | str:
    plain = typed.replace("−", "-")
    with suppress(ValueError):
        return int(plain)
    with suppress(ValueError):
        return round(float(plain[:-1]) / 100, 15) if plain.endswith("%") else float(plain)
    return typed

"""Setting, removing and renaming keys in a TOML text. Every other byte stays.

TOML can spell one table in many ways, so each edit is read back before it is accepted. tomlkit only
writes the values: its own edits drop the comment beside a removed key, and reparse the whole text.
"""

import copy
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

from hatter_tui.errors import HatterError
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.document import parse
from hatter_tui.levels.format.scanner import Definition, Key, Scanner
from hatter_tui.levels.format.source import Source, line_around, newline_of

Splice: TypeAlias = tuple[int, int, str]  # from, to, and the text that goes there
_COMMA = re.compile(r"(?:\s|#[^\r\n]*+)*+(,)")
_STARTER_NAME = re.compile(r'(?m)^# name = "My (?:garden|casino)"[^\r\n]*')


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
def definitions_in(text: str) -> list[Definition]:
    data_of(text)
    return list(Scanner(text).definitions())


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        parts += [text[done:start], new]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def written(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_dotted((name,))} = {written(each)}" for name, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(written, value))}]"
    import tomlkit  # here, since only an edit should wait for it

    return str(tomlkit.item(value).as_string())


def put(text: str, key: Key, value: Any) -> str:
    """None removes the key. The index after a list's last appends to it."""
    old = value_at(data_of(text), key)
    if type(old) is type(value) and old == value:
        return text
    wanted = copy.deepcopy(data_of(text))
    holder: Any = wanted
    try:
        for part in key[:-1]:
            holder = holder[part] if isinstance(part, int) else holder.setdefault(part, {})
        if value is None:
            del holder[key[-1]]
        elif isinstance(holder, list) and key[-1] == len(holder):
            holder.append(value)
        else:
            holder[key[-1]] = value
    except (AttributeError, LookupError, TypeError):
        return _first_that_reads(text, [], None)
    if value is None:
        return _first_that_reads(text, [_removals(text, key)], wanted)
    if old is None:
        return _first_that_reads(text, _insertions(text, key, value), wanted)
    for entry in definitions_in(text):
        if entry.key == key and entry.kind != "header":
            return _first_that_reads(text, [[(entry.value, entry.end, written(value))]], wanted)
    return put(put(text, key, None), key, value)


def rename(text: str, key: Key, name: str, references: Iterable[Key] = ()) -> str:
    """The values at `references` become the new name too."""
    if value_at(data_of(text), (*key[:-1], name)) is not None:
        raise HatterError(f'There is a "{name}" already. Choose another name.')
    entries, pointing = definitions_in(text), set(references)
    splices = [
        (start, end, _dotted((name,)))
        for entry in entries
        for part, start, end in entry.names
        if part == key
    ]
    splices += [(each.value, each.end, written(name)) for each in entries if each.key in pointing]
    return spliced(text, splices)


def _first_that_reads(text: str, attempts: Iterable[list[Splice]], wanted: Any) -> str:
    for splices in attempts:
        with suppress(HatterError):
            if _gist(data_of(new := spliced(text, splices))) == _gist(wanted):
                return new
    raise HatterError("The way this part is written does not allow that. Change it in the text.")


def _gist(data: Any) -> Any:
    """A table goes when its last header does, so an empty one counts as none."""
    if isinstance(data, dict):
        return {name: gist for name, each in data.items() if (gist := _gist(each)) not in ({}, [])}
    if isinstance(data, list):
        return [_gist(each) for each in data]
    return data if data == data else "nan"


def _dotted(key: Key) -> str:
    import tomlkit

    return ".".join(tomlkit.key(part).as_string() for part in key if isinstance(part, str))


def _insertions(text: str, key: Key, value: Any) -> Iterator[list[Splice]]:
    """Ways to add a key, the most natural first."""
    entries, newline, parent = definitions_in(text), newline_of(text), key[:-1]
    if key == ("name",) and (placeholder := _STARTER_NAME.search(text)):
        yield [(*placeholder.span(), f"name = {written(value)}")]
    around = [each for each in entries if each.key == key[: len(each.key)]]
    if around and around[-1].kind != "header":
        yield _between_brackets(text, around[-1], key, value)
        return

    def line_after(entry: Definition) -> list[Splice]:
        start, end = line_around(text, entry.start)[0], line_around(text, entry.end)[1]
        pair = f"{_dotted(key[len(entry.owner) :])} = {written(value)}"
        return [(end, end, f"{newline}{text[start : entry.start]}{pair}")]

    outer = [each for each in entries if each.kind != "inner"]
    above = [each for each in outer if each.owner == parent[: len(each.owner)]]
    if isinstance(key[-1], int):
        lines = [f"[[{_dotted(key)}]]", *(f"{k} = {written(v)}" for k, v in value.items())]
    else:
        lines = [f"[{_dotted(parent)}]", f"{_dotted(key[-1:])} = {written(value)}"]
        if siblings := [each for each in above if each.under(parent)]:
            yield line_after(siblings[-1])
    first = next((each for each in outer if each.under(parent)), None)
    if first and isinstance(key[-1], str):
        at = line_around(text, first.start)[0]
        yield [(at, at, newline.join([*lines[not parent :], "", ""]))]
    kinship = [sum(each.under(key[:n]) for n in range(len(key))) for each in outer]
    if outer and parent:
        kin = outer[max(range(len(outer)), key=lambda index: (kinship[index], index))]
        at = line_around(text, [each for each in outer if each.owner == kin.owner][-1].end)[1]
        yield [(at, at, newline.join(["", "", *lines]))]
    yield from map(line_after, reversed(above))
    yield [(len(text), len(text), newline.join(["", *lines[not parent :], ""]))]


def _between_brackets(text: str, holder: Definition, key: Key, value: Any) -> list[Splice]:
    name = _dotted(key[len(holder.key) :])
    new = f"{name} = {written(value)}" if name else written(value)
    inside = [e for e in definitions_in(text) if e.kind == "inner" and e.owner == holder.key]
    if not inside:
        return [(holder.value + 1, holder.value + 1, f" {new} " if name else new)]
    last = inside[-1]
    indent = text[line_around(text, last.start)[0] : last.start]
    end = line_around(text, last.end)[1]
    if indent.strip() or end >= holder.end:
        return [(last.end, last.end, f", {new}")]
    comma = "," if _COMMA.match(text, last.end) else ""
    line = f"{newline_of(text)}{indent}{new}{comma}"
    return [(last.end, last.end, "" if comma else ","), (end, end, line)]


def _removals(text: str, key: Key) -> list[Splice]:
    """A comment beside what goes is kept."""
    entries, splices, done = definitions_in(text), [], 0
    for entry in entries:
        if not entry.under(key) or entry.start < done:
            continue
        start, end = entry.start, entry.end
        if entry.kind == "inner":
            before = [e for e in entries if e.owner == entry.owner and done < e.end <= start]
            comma = _COMMA.match(text, end)
            if comma and not comma[0][:-1].strip():
                end = comma.end()
            elif comma:
                splices.append((*comma.span(1), ""))
            elif before and text[before[-1].end : start].strip(" \t") == ",":
                splices.append((before[-1].end, end, ""))
                done = end
                continue
        first, last = line_around(text, start)[0], line_around(text, end)[1]
        if (text[first:start] + text[end:last]).strip():
            end = last - len(text[end:last].lstrip())
        else:
            newline = newline_of(text)
            start, end = first, last + (2 if text.startswith("\r\n", last) else 1)
            if entry.kind == "header" and text.endswith(newline * 2, 0, start):
                start -= len(newline)
        splices.append((start, end, ""))
        done = end
    return splices

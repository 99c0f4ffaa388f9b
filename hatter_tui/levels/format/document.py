"""Parses a level's TOML, and checks its values against a table of keys."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels.format.bare_map import FENCE, read_bare_map
from hatter_tui.levels.format.diagnostics import Report, listed, shown
from hatter_tui.levels.format.scanner import MAP, STRING_OR_COMMENT, Key
from hatter_tui.levels.format.schema import Table
from hatter_tui.levels.format.source import Source, tidy
from hatter_tui.levels.format.value_types import ValueType
from hatter_tui.settings import SETTINGS, parse_setting

# Stands in for a value that TOML cannot read, so that the rest of the file can still be checked.
_UNREADABLE, _UNREADABLE_TOML = "\0unreadable", r'"\u0000unreadable"'
_REREADING = 2_000_000  # characters, in all, that are worth parsing again to find more mistakes

_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)
_ENDLESS_KEY = re.compile(r"(?:\.[\w \t-]*+){32}")
_ADVICE = (
    (r"[\u00a0\u200b\u202f\u3000]", "Retype the spaces: one is a no-break or other special space."),
    (r"^\s*```", FENCE),
    (r"[“”‘’]", 'Use straight quotes, as in "text".'),
    (r"=\s*[-+]?\d+,\d", "Write decimals with a point, as in 0.9, and no comma."),
    (r"=\s*[-+]?\.\d", "Write a digit before the point, as in 0.5."),
    (r"=\s*[\d.]+\s*/\s*\d", 'Put a fraction in quotes, as in "2/3".'),
    (r"=\s*[\d.]+\s*%", "Write a share of 1, as in 0.2, and no % sign."),
    (r"=\s*[−–]", "Use the plain minus sign, -."),
    (r"=\s*(True|False|TRUE|FALSE|yes|no)\b", "Write true or false, in lower case."),
    (r"=\s*(?!true|false)[^\W\d]", 'Put text in quotes, as in "text".'),
    (r"^\s*\[.*\.[^\w\"']|^\s*[^\w\"'\[\s]\s*=", 'Put such a key in quotes, as in "+".'),
    (r"^\s*[\w-]+\s*:", "Write key = value, with an equals sign."),
    (r"^\s*\{", "Check for a comma after each card, and keep each card on one line."),
    (r"^[^=\[]*$", "Each line is key = value, and a map goes between ''' and '''."),
    (r"", "Check the quotes, commas and brackets here and on the line before."),
)


def bare_map(source: Source) -> dict[str, Any]:
    """The keys that a file with only a map stands for."""
    return {MAP[0]: read_bare_map(source.text).grid}


def parse(report: Report) -> dict[str, Any]:
    if report.source.kind == "txt":
        if mistake := read_bare_map(report.source.text).mistake:
            raise report.fatal(MAP, mistake[1], line=mistake[0])
        return bare_map(report.source)
    text = tidy(report.source.text)
    # The parser's time and memory grow with the square of a dotted key's length.
    bare = re.sub(STRING_OR_COMMENT, lambda found: "\n" * found[0].count("\n"), text)
    for endless in _ENDLESS_KEY.finditer(bare):
        if ".." not in endless[0] or len(endless[0]) > 1000:
            line = bare.count("\n", 0, endless.start()) + 1
            raise report.fatal((), "This has too many dots for a key. Put it in quotes.", line)
    while True:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            text = _without_mistake(text, str(error), report)
        except (RecursionError, ValueError):
            raise report.fatal((), "A value is nested too deeply, or far too long.") from None


def _without_mistake(text: str, error: str, report: Report) -> str:
    """Reports a syntax error. Gives the text without it, if it is confined to one value."""
    lines = text.split("\n")
    place = _PLACE.fullmatch(error)
    what = place[1][:200] if place else error
    number = int(place[2]) if place and place[2] else _left_open(text)
    line = lines[number - 1]
    advice = next(words for pattern, words in _ADVICE if re.search(pattern, line[:500]))
    if repeated := re.match("Cannot|Duplicate", what):
        advice = "A key or table may be given only once: remove or rename one."
    elif "'''" in line or '"""' in line:
        advice = "Text that opens with three quotes must close with the same three."
    report.add((), f"This is not valid TOML ({what[0].lower()}{what[1:]}). {advice}", line=number)

    name, equals, value = line.partition("=")
    closed = sum(map(value.count, "[{")) == sum(map(value.count, "]}"))
    confined = closed and "'''" not in value and '"""' not in value and not repeated
    simple = equals and re.fullmatch(r"\s*[\w-]+\s*", name, re.ASCII)
    again = _UNREADABLE_TOML in line or len(text) * len(report.found) > _REREADING
    if again or not (simple and confined):
        raise report.error()
    lines[number - 1] = f"{name}= {_UNREADABLE_TOML}"
    return "\n".join(lines)


def _left_open(text: str) -> int:
    """For a text that ends too soon: the line of an unclosed string, or else the last."""
    end = len(text.rstrip())
    for found in re.finditer(STRING_OR_COMMENT, text):
        if found[0][0] != "#" and not found[0][1:].endswith(found[0][0]):
            end = found.start()
            break
    return text.count("\n", 0, end) + 1


def complain(report: Report, key: Key, given: Any, message: str) -> None:
    """Reports a wrong value, unless it was reported as a syntax error."""
    if given != _UNREADABLE:
        report.add(key, message)


def read_value(kind: ValueType, given: Any, key: Key, report: Report) -> Any:
    value = kind.read(given)
    if value is None:
        hint = did_you_mean(given[:50], kind.words) if isinstance(given, str) else ""
        actual = "this list" if isinstance(given, list) and given else shown(given)
        complain(report, key, given, f"{key[-1]} must be {kind.expects}, not {actual}.{hint}")
    return value


def read_table(table: Table, given: Mapping[str, Any], key: Key, report: Report) -> dict[str, Any]:
    """Every key of the table, with its default if it is missing or wrong."""
    values = {name: field.default for name, field in table.items()}
    for name, value in given.items():
        if name not in table:
            advice = _key_advice((*key, name), table, report)
            report.add((*key, name), f"Unknown key {shown(name)}.{advice}")
        elif (read := read_value(table[name].kind, value, (*key, name), report)) is not None:
            values[name] = read
    return values


def _key_advice(key: Key, table: Mapping[str, Any], report: Report) -> str:
    name = str(key[-1])
    for keys, home in report.homes if len(key) <= 3 else ():  # a deeper one is no stray from there
        if name in keys:
            return f" It belongs {home}."
    return did_you_mean(name[:50], table) or f" The keys here are {listed(table, 40)}."


def read_settings(given: Mapping[str, Any], key: Key, report: Report) -> dict[str, Any]:
    known = dict.fromkeys([*SETTINGS, *REGISTRY] if len(key) == 1 else SETTINGS)
    settings: dict[str, Any] = {}
    for name, value in given.items():
        here = (*key, name)
        if name not in known:
            report.add(here, f"Unknown setting {shown(name)}.{_key_advice(here, known, report)}")
        elif name in SETTINGS:
            try:
                plain = isinstance(value, float) or (isinstance(value, str) and len(value) < 100)
                settings[name] = parse_setting(name, value if plain else shown(value))
            except HatterError as error:
                complain(report, here, value, str(error))
        elif isinstance(value, dict):
            settings[name] = read_settings(value, here, report)
        else:
            complain(report, here, value, f"Put the settings of {name} under [settings.{name}].")
    return settings

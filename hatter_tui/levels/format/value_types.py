"""The kinds of value in a level file: how each is read, named in a message and put in a schema."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hatter_tui.levels.format.colors import COLOR_NAMES
from hatter_tui.text.printable import CONTROL
from hatter_tui.world.build import LARGEST

_DECIMAL = r" *([0-9]+\.?[0-9]*|\.[0-9]+) *"
_FRACTION = re.compile(rf"{_DECIMAL}(?:/{_DECIMAL})?")
_HEX_COLOR = re.compile("#([0-9a-fA-F]{3}){1,2}")


@dataclass(frozen=True)
class ValueType:
    expects: str
    schema: dict[str, Any]
    read: Callable[[Any], Any]  # gives None for a value that is not of this kind
    words: tuple[str, ...] = ()  # for "did you mean"


def number(lowest: float, highest: float = LARGEST) -> ValueType:
    def read(value: Any) -> float | None:
        fits = type(value) in (int, float) and lowest <= value <= highest
        return float(value) if fits else None

    schema = {"type": "number", "minimum": lowest, "maximum": highest}
    return ValueType(f"a finite number from {lowest:g} to {highest:g}", schema, read)


def whole(lowest: int, highest: int = 10**9) -> ValueType:
    def read(value: Any) -> int | None:
        fits = type(value) in (int, float) and lowest <= value <= highest and value % 1 == 0
        return int(value) if fits else None

    schema = {"type": "integer", "minimum": lowest, "maximum": highest}
    return ValueType(f"a whole number from {lowest:,} to {highest:,}", schema, read)


def choice(*choices: str | int) -> ValueType:
    def read(value: Any) -> str | int | None:
        return choices[choices.index(value)] if value in choices else None

    words = tuple(each for each in choices if isinstance(each, str))
    expects = " or ".join(f'"{each}"' if words else str(each) for each in choices)
    return ValueType(expects, {"enum": list(choices)}, read, words)


def list_of(item: ValueType, expects: str) -> ValueType:
    def read(value: Any) -> list[Any] | None:
        items = [item.read(each) for each in value] if isinstance(value, list) else []
        return items if items and None not in items else None

    return ValueType(expects, {"type": "array", "items": item.schema, "minItems": 1}, read)


def numbers(count: int, item: ValueType, expects: str, rising: bool = False) -> ValueType:
    """A list of just so many. In a `rising` one, none is lower than the one before."""
    items = list_of(item, expects)

    def read(value: Any) -> list[float] | None:
        found = items.read(value)
        fits = found and len(found) == count and not (rising and found != sorted(found))
        return found if fits else None

    return ValueType(expects, items.schema | {"minItems": count, "maxItems": count}, read)


def either(expects: str, *kinds: ValueType) -> ValueType:
    def read(value: Any) -> Any:
        return next((got for kind in kinds if (got := kind.read(value)) is not None), None)

    return ValueType(expects, {"anyOf": [kind.schema for kind in kinds]}, read)


def instance(of: type, expects: str, schema: dict[str, Any]) -> ValueType:
    return ValueType(expects, schema, lambda value: value if isinstance(value, of) else None)


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) and not CONTROL.search(value) else None


def _line(value: Any) -> str | None:
    return None if _text(value) is None or "\n" in value or "\t" in value else str(value)


def _fraction(value: Any) -> float | None:
    found = _FRACTION.fullmatch(value) if isinstance(value, str) and len(value) < 100 else None
    if not found:
        return None
    above, below = float(found[1]), float(found[2] or 1)
    return above / below if below > 0 and above <= below else None


def _symbol(value: Any) -> str | None:
    symbol = unicodedata.normalize("NFC", value) if isinstance(value, str) else ""
    return symbol if len(symbol) == 1 and symbol.isprintable() and symbol != " " else None


def _glyph(value: Any) -> str | None:
    from rich.cells import cell_len

    return value if _line(value) and len(value) <= 8 and 1 <= cell_len(value) <= 2 else None


def _color(value: Any) -> str | None:
    color = value.lower() if isinstance(value, str) else ""
    return color if color in COLOR_NAMES or _HEX_COLOR.fullmatch(color) else None


STRING = instance(str, "text in quotes", {"type": "string"})
FLAG = instance(bool, "true or false", {"type": "boolean"})
TEXT = ValueType("text in quotes, with no control characters", STRING.schema, _text)
LINE = ValueType("one line of text in quotes, with no control characters", STRING.schema, _line)
NUMBER = number(-LARGEST)
PROBABILITY = either(
    'a number from 0 to 1, or a fraction in quotes such as "2/3"',
    number(0, 1),
    ValueType("a fraction", {"type": "string", "pattern": f"^{_FRACTION.pattern}$"}, _fraction),
)
SYMBOL = ValueType(
    "one character in quotes", {"type": "string", "minLength": 1, "maxLength": 1}, _symbol
)
GLYPH = ValueType("one or two characters or one emoji, in quotes", STRING.schema, _glyph)
COLOR = ValueType('a CSS colour name or "#rrggbb"', STRING.schema, _color, COLOR_NAMES)

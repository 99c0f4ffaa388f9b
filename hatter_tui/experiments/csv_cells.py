"""Reads the cells of an experience file, as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from hatter_tui.errors import HatterError, did_you_mean

LARGEST_REWARD = 1e30  # sums and values made of such rewards stay far from overflow
MOST_SUGGESTIONS = 20_000  # names searched for a "did you mean"

# A spreadsheet saves TRUE and FALSE in its user's language.
_TRUE = "true t yes y 1 1.0 1,0 1.00 1,00 wahr vrai verdadero verdadeiro vero waar"
_FALSE = "false f no n 0 0.0 0,0 0.00 0,00 falsch faux falso onwaar"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)

_NUMERAL = re.compile(r"([0-9]{1,15})(?:[.,]0{1,2})?")
_FLOAT = re.compile(r"-?[0-9]{1,15}(?:\.(?!000$)0+|(?:\.[0-9]+)?[eE][-+]0?[0-9])")
_PLAIN = re.compile(r"[-+]?(?:[0-9]+|[0-9]*([.,])[0-9]+|[0-9]+[.,])(?:[eE][-+]?[0-9]+)?")
_EITHER_WAY = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(r"([-+]?[1-9][0-9]{0,2}([., '’])[0-9]{3}(?:\2[0-9]{3})*)(?:([.,])([0-9]+))?")


def whole(text: str) -> str:
    """7 for 7.0 or 7.000e+00, as pandas and NumPy write it. Any other text stays as it is."""
    return str(int(float(text))) if _FLOAT.fullmatch(text) and float(text).is_integer() else text


def folded(text: str) -> str:
    """Text without the differences that a spreadsheet makes: case, spaces, 7.0 for 7."""
    words = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    numeral = _NUMERAL.fullmatch(words)
    return str(int(numeral[1])) if numeral else whole(words)


def quoted(text: str) -> str:
    """A cell as a message can show it."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:40])
    return f'"{shown}{"..." * (len(text) > 40)}"'


def truth(text: str, column: str = "ended") -> bool:
    if (word := whole(text.strip().casefold())) not in _TRUTH:
        raise HatterError(f"{column} must be true or false, not {quoted(text)}.")
    return _TRUTH[word]


class Names:
    """The number of each state, or of each action of a state."""

    def __init__(self, names: Sequence[str]) -> None:
        self.exact = {name: number for number, name in enumerate(names)}

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        loose: dict[str, int | None] = {}
        for name, number in self.exact.items():
            key = folded(name)
            loose[key] = None if key in loose else number
        return loose

    def find(self, text: str) -> int | None:
        """The name as written, else the only one that it could be."""
        number = self.exact.get(text.strip())
        return self._loose.get(folded(text)) if number is None else number

    def suggest(self, text: str) -> str:
        return did_you_mean(text[:100], islice(self.exact, MOST_SUGGESTIONS))


class Numbers:
    """Reads the numbers of a file. Whether 1,234 is near 1 or over 1,000 is left to the others."""

    def __init__(self) -> None:
        self.decimal_marks: set[str] = set()

    def read(self, text: str, what: str) -> tuple[float, str]:
        """The number, and its mark if that was taken for a decimal one but may group thousands."""
        if not (plain := _PLAIN.fullmatch(text)):
            text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
            plain = _PLAIN.fullmatch(text)
        doubt = ""
        if plain:
            number = float(text.replace(",", "."))
            if len(text) <= 8 and _EITHER_WAY.fullmatch(text):
                doubt = plain[1]
            elif plain[1]:
                self.decimal_marks.add(plain[1])
        elif (grouped := _GROUPED.fullmatch(text)) and grouped[2] != grouped[3]:
            whole, group, mark, fraction = grouped.groups("")
            number = float(f"{whole.replace(group, '')}.{fraction}")
            self.decimal_marks.update(mark or {".": ",", ",": "."}.get(group, ""))
        else:
            raise HatterError(f"{what} must be a finite number, not {quoted(text)}.")
        if abs(number) > LARGEST_REWARD:
            raise HatterError(f"{what} {quoted(text)} is past the limit of {LARGEST_REWARD:g}.")
        return number, doubt

    def is_decimal(self, mark: str, delimiter: str) -> bool | None:
        """By the rest of the column, or else by the custom of such files. None if neither tells."""
        if self.decimal_marks:
            return mark in self.decimal_marks if len(self.decimal_marks) == 1 else None
        return True if mark == ("," if delimiter == ";" else ".") else None

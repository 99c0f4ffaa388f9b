"""Deals: endless casinos and mazes, each made from a number that a class can share."""

import random
import re
from typing import NamedTuple

from hatter_tui.levels.format.source import Source

SIZES = {"casino": None, "maze": (11, 7)}  # by template. A maze is small enough to play blind
MOST = 999_999_999


class Deal(NamedTuple):
    kind: str
    number: int

    @property
    def name(self) -> str:
        """As commands take it."""
        return f"{self.kind}-{self.number}"

    def source(self) -> Source:
        from hatter_tui.levels.templates import TEMPLATES  # which loading a file does not need

        return Source("toml", TEMPLATES[self.kind].write(SIZES[self.kind], self.number), self.name)


def deal_named(name: str) -> Deal | None:
    found = re.fullmatch(rf"({'|'.join(SIZES)})-([0-9]{{1,9}})", name)
    return Deal(found[1], int(found[2])) if found else None


def fresh_deal(kind: str) -> Deal:
    """Its number is short enough to call out."""
    return Deal(kind, random.randrange(1, 10_000))

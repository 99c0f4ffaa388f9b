"""A lesson's claims, as data: one fact held against a number, a word or another fact."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

Facts: TypeAlias = Mapping[str, float | str]  # by `name.measure`

RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "is": operator.eq,
    "above": operator.gt,
    "below": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
}


@dataclass(frozen=True)
class Claim:
    that: str
    relation: str
    other: float | str  # a text with a dot in it names a fact
    share: float  # of seeds on which it must hold

    def sides(self, facts: Facts) -> tuple[float | str, float | str]:
        named = isinstance(self.other, str) and "." in self.other
        return facts[self.that], facts[str(self.other)] if named else self.other

    def holds(self, facts: Facts) -> bool:
        one, other = self.sides(facts)
        if isinstance(one, str) or isinstance(other, str):
            return one == other
        if math.isclose(one, other, rel_tol=1e-7, abs_tol=1e-7):  # apart by rounding alone
            one = other
        return RELATIONS[self.relation](one, other)

    def __str__(self) -> str:
        other = self.other if isinstance(self.other, str) else f"{self.other:g}"
        relation = "" if self.relation == "is" else f"{self.relation.replace('_', ' ')} "
        return f"{self.that} is {relation}{other}"

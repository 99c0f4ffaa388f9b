"""A lesson that has been read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hatter_tui.lessons.claims import Claim
from hatter_tui.levels.level import Level


@dataclass(frozen=True)
class Participant:
    """One member of a page's cast: a learner, a plan or a method."""

    name: str  # its facts are `name.measure`
    label: str
    method: str
    settings: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Page:
    level: Level
    title: str
    text: str
    ask: str = ""
    choices: Sequence[str] = ()
    answer: int | None = None  # from 1
    explain: str = ""
    run: str | None = None  # the kind of experiment
    options: Mapping[str, Any] = field(default_factory=dict)  # the keys of that kind
    cast: Sequence[Participant] = ()
    boards: Sequence[str] = ()  # the names of the parts that have one
    view: str = "arrows"
    claims: Sequence[Claim] = ()

    @property
    def exact(self) -> bool:
        """Whether it is worked out from the rules, so that no seed can change it."""
        return self.run in ("solve", "dp")

    @property
    def learns(self) -> bool:
        """Whether it averages several runs, and so has a chart."""
        return "runs" in self.options


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    summary: str
    seed: int
    pages: Sequence[Page]

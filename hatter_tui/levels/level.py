"""A loaded level: its world, its layout, its words and the text that it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.layout import Layout
from hatter_tui.world import Ints, World


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    name: str
    world: World
    layout: Layout
    source: Source
    path: Path | None = None
    description: str = ""
    hint: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # see `settings.suggested_for`
    aim: str = ""
    learner: str = "q-learning"  # the one to begin with
    measure: str = "return"  # the one that suits it
    compare_steps: int | None = None  # the length of a comparison, where episodes would not do

    def __repr__(self) -> str:
        return f"Level({self.name!r}, {self.world!r})"

    def at(self, seed: int, step: int = 0) -> "Level":
        """As a run from this seed finds it, after so many steps."""
        if (world := self.world.at(seed, step)) is self.world:
            return self
        if (found := self._variants.get(world)) is None:
            found = self._variants[world] = replace(self, world=world, layout=self.layout.at(step))
        return found

    @cached_property
    def _variants(self) -> "dict[World, Level]":
        return {}

    def frozen(self) -> "Level":
        """As it is, for every seed and step."""
        return (
            replace(self, world=replace(self.world, variants=None)) if self.world.variants else self
        )

    @cached_property
    def falls(self) -> Ints:
        """The outcomes that are falls."""
        return np.flatnonzero(self.layout.is_fall(slice(None)))

    @cached_property
    def arrivals(self) -> Ints:
        """The outcomes that end an episode, and not by a fall."""
        return np.setdiff1d(np.flatnonzero(self.world.next_state == self.world.end), self.falls)

    @property
    def episode_word(self) -> str:
        return "episode" if self.world.can_end else self.layout.words.endless_episode

    @property
    def tea_word(self) -> str:
        return "steps" if self.world.scored_by_steps else "tea"

    @property
    def curve_title(self) -> str:
        return f"{self.tea_word.title()} in each {self.episode_word}"

    @property
    def steps_to_win(self) -> int | None:
        """Where the aim is to last, a person need not last as long as a learner."""
        return int(self.layout.stars[-1]) if self.world.scored_by_steps else None

    def stars_for(self, score: float) -> int | None:
        """Where there is no exact answer to judge the moves by."""
        return sum(score >= each for each in self.layout.stars) if self.layout.stars else None

    def state_label(self, state: int, point: Sequence[float] = ()) -> str:
        if self.world.simulator:
            return self.world.simulator.describe(point or self.world.coordinates[state].tolist())
        return self.layout.title_of(state) or self.world.state_names[state]

    def find_state(self, text: str, after: int = -1) -> int:
        """The one of that name, or else the next whose name has the text in it."""
        names, wanted = self.world.state_names, text.casefold()
        if text in names:
            return names.index(text)
        found = [at for at, name in enumerate(names) if wanted in name.casefold()] or [
            at for at in range(len(names)) if wanted in self.layout.title_of(at).casefold()
        ]
        if not found:
            raise HatterError(f'No state has "{text}" in its name. The first is {names[0]}.')
        return next((at for at in found if at > after), found[0])

    def action_labels(self, state: int) -> Sequence[str]:
        """What people are shown. Files and JSON have the world's own names."""
        return self.layout.action_titles or self.world.action_names[state]

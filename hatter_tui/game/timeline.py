"""Rewind. A game follows from its seed, so a few moments and the moves between them hold all."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from hatter_tui.game.game import YOU, Game, Moment
from hatter_tui.game.history import Moves

MOST_BYTES = 48_000_000
MOST_CHAPTERS = 400
MOST_MOVES = 100  # in one chapter
SPACING = 0.03  # seconds of a learner's work between two moments, at the least

LEARNER = -1  # in place of an action


@dataclass
class Chapter:
    """A moment, and the play that followed it: (action, player, steps)."""

    moment: Moment
    script: list[tuple[int, str, int]] = field(default_factory=list)
    length: int = 0
    seconds: float = 0.0

    @property
    def start(self) -> int:
        return self.moment.bookmark.steps

    @property
    def bytes(self) -> int:
        arrays = [array for run in self.moment.runs.values() for array in run.arrays.values()]
        return sum(array.nbytes for array in arrays) + self.moment.bookmark.seen.nbytes


class Present(NamedTuple):
    """Kept while one looks at the past, to come back to."""

    moment: Moment
    own: Moves
    recent: Moves


class Timeline:
    """Plays a game and remembers how. Recent steps are all kept, and older stages ever fewer."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._level = game.level
        self._chapters: list[Chapter] = []
        self._open = False  # the last chapter leads to the game as it is
        self._present: Present | None = None
        self._copy_seconds = 0.0

    @property
    def first(self) -> int:
        """The earliest step that one can go to."""
        return self._kept()[0].start if self._kept() else self.game.steps

    @property
    def last(self) -> int:
        """The latest: beyond the game's own after a rewind, until play goes on."""
        return self._present.moment.bookmark.steps if self._present else self.game.steps

    def stages(self) -> list[int]:
        """Steps to scrub through, in order, the first and the last among them."""
        return sorted({*(chapter.start for chapter in self._kept()), self.last})

    def interrupt(self) -> None:
        """The game is about to change in a way that a script cannot repeat."""
        self._drop_future()
        self._open = False

    def move(self, action: int, player: str = YOU) -> None:
        chapter = self._chapter()
        self.game.move(action, player)
        chapter.script.append((action, player, 1))
        chapter.length += 1

    def advance(self, steps: int, episodes: int, seconds: float) -> int:
        """One slice by the learner. Gives the steps that were played."""
        chapter, before, began = self._chapter(), self.game.steps, time.perf_counter()
        self.game.advance(steps, episodes, seconds)
        played = self.game.steps - before
        more = chapter.script.pop()[2] if chapter.script and chapter.script[-1][0] == LEARNER else 0
        chapter.script.append((LEARNER, "", more + played))
        chapter.length += played
        chapter.seconds += time.perf_counter() - began
        return played

    def go_to(self, step: int) -> None:
        """Where the very step is no longer kept, go to the nearest stage in that direction."""
        game, step = self.game, max(self.first, min(step, self.last))
        if step == game.steps:
            return
        if self._present is None:
            self._present = Present(game.moment(), game.history.own, game.history.moves())
        reached = [each for each in self._chapters if each.start <= step]
        chapter = reached[-1]
        if step > chapter.start + chapter.length:
            later = [each.start for each in self._chapters[len(reached) :]] + [self.last]
            step = later[0] if step > game.steps else chapter.start + chapter.length
            chapter = [each for each in self._chapters if each.start <= step][-1]
        moment, own, moves = self._present
        game.history.own = own.copy()
        game.history.fill(moves, self.last)
        if step == self.last:
            game.restore(moment)
            self._present = None
            return
        game.restore(chapter.moment)
        for action, player, count in chapter.script:
            if game.steps < step and action == LEARNER:
                game.drive(steps=min(count, step - game.steps))
            elif game.steps < step:
                game.move(action, player)

    def _kept(self) -> list[Chapter]:
        if self._level is not self.game.level:  # moments of another level are of no use
            self._level, self._chapters, self._open = self.game.level, [], False
        return self._chapters

    def _drop_future(self) -> None:
        if self._present:
            now, self._present, self._open = self.game.steps, None, False
            self._chapters = [each for each in self._chapters if each.start < now]
            for chapter in self._chapters[-1:]:
                chapter.length = min(chapter.length, now - chapter.start)

    def _chapter(self) -> Chapter:
        self._drop_future()
        chapters = self._kept()
        if self._open:
            last = chapters[-1]
            # Copying a large world's tables must stay a small share of the time.
            spacing = max(SPACING, 20 * self._copy_seconds)
            if last.seconds < spacing and len(last.script) < MOST_MOVES:
                return last
        began = time.perf_counter()
        chapters.append(Chapter(self.game.moment()))
        self._copy_seconds, self._open = time.perf_counter() - began, True
        room = min(MOST_CHAPTERS, max(2, MOST_BYTES // chapters[-1].bytes))
        while len(chapters) > room:
            self._thin()
        return chapters[-1]

    def _thin(self) -> None:
        """Drop the moment that is least missed. The early and the recent ones matter most."""
        chapters, now = self._chapters, self.game.steps

        def missed(at: int) -> float:
            before, own, after = (chapter.start for chapter in chapters[at - 1 : at + 2])
            return (after - before) / (1 + min(own - chapters[0].start, now - own))

        at = min(range(1, len(chapters) - 1), key=missed)
        del chapters[at]

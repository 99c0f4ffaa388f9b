"""Rewind: checkpoints of a game, from which its seed and the moves replay any step between."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from hatter_tui.engine.history import Moves
from hatter_tui.errors import HatterError
from hatter_tui.game.game import YOU, Game, GameState

MOST_BYTES = 48_000_000
MOST_CHECKPOINTS = 400
MOST_MOVES = 100  # after one checkpoint
SPACING = 0.03  # seconds of a learner's work between two checkpoints, at the least

LEARNER = -1  # in place of an action


@dataclass
class Checkpoint:
    """A copy of the game, and the play that followed it: (action, player, steps)."""

    game_state: GameState
    script: list[tuple[int, str, int]] = field(default_factory=list)
    length: int = 0
    seconds: float = 0.0

    @property
    def start(self) -> int:
        return self.game_state.bookmark.steps

    @property
    def bytes(self) -> int:
        arrays = [array for run in self.game_state.runs.values() for array in run.arrays.values()]
        return sum(array.nbytes for array in arrays) + self.game_state.bookmark.seen.nbytes


class Present(NamedTuple):
    """Kept while one looks at the past, to come back to."""

    game_state: GameState
    own: Moves
    recent: Moves


class Timeline:
    """Plays a game and remembers how. Recent steps are all kept, and older stages ever fewer."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._level = game.loaded
        self._checkpoints: list[Checkpoint] = []
        self._open = False  # the last checkpoint leads to the game as it is
        self._present: Present | None = None
        self._copy_seconds = 0.0

    @property
    def first(self) -> int:
        """The earliest step that one can go to."""
        return self._kept()[0].start if self._kept() else self.game.steps

    @property
    def last(self) -> int:
        """The latest: beyond the game's own after a rewind, until play goes on."""
        return self._present.game_state.bookmark.steps if self._present else self.game.steps

    def stages(self) -> list[int]:
        """Steps to scrub through, in order, the first and the last among them."""
        return sorted({*(checkpoint.start for checkpoint in self._kept()), self.last})

    def interrupt(self) -> None:
        """The game is about to change in a way that a script cannot repeat."""
        self._drop_future()
        self._open = False

    def forget(self) -> None:
        """The past could not be played again, as after an edit of the learner."""
        self.interrupt()
        self._checkpoints = []

    def move(self, action: int, player: str = YOU) -> None:
        checkpoint = self._checkpoint()
        self.game.move(action, player)
        checkpoint.script.append((action, player, 1))
        checkpoint.length += 1

    def advance(self, steps: int, episodes: int, seconds: float) -> int:
        """One slice by the learner. Gives the steps that were played."""
        checkpoint, before, began = self._checkpoint(), self.game.steps, time.perf_counter()
        self.game.advance(steps, episodes, seconds)
        played = self.game.steps - before
        more = (
            checkpoint.script.pop()[2]
            if checkpoint.script and checkpoint.script[-1][0] == LEARNER
            else 0
        )
        checkpoint.script.append((LEARNER, "", more + played))
        checkpoint.length += played
        checkpoint.seconds += time.perf_counter() - began
        return played

    def check_possible(self) -> None:
        if not self.game.level.world.is_repeatable:
            raise HatterError(
                "This simulator cannot be put back where it was, so there is no rewind."
            )

    def go_to(self, step: int) -> None:
        """Where the very step is no longer kept, go to the nearest stage in that direction."""
        self.check_possible()
        game, step = self.game, max(self.first, min(step, self.last))
        if step == game.steps:
            return
        if self._present is None:
            self._present = Present(game.state(), game.history.own, game.history.moves())
        reached = [each for each in self._checkpoints if each.start <= step]
        checkpoint = reached[-1]
        if step > checkpoint.start + checkpoint.length:
            later = [each.start for each in self._checkpoints[len(reached) :]] + [self.last]
            step = later[0] if step > game.steps else checkpoint.start + checkpoint.length
            checkpoint = [each for each in self._checkpoints if each.start <= step][-1]
        game_state, own, moves = self._present
        game.history.own = own.copy()
        game.history.fill(moves, self.last)
        if step == self.last:
            game.restore(game_state)
            self._present = None
            return
        game.restore(checkpoint.game_state)
        for action, player, count in checkpoint.script:
            if game.steps < step and action == LEARNER:
                game.drive(steps=min(count, step - game.steps))
            elif game.steps < step:
                game.move(action, player)

    def _kept(self) -> list[Checkpoint]:
        if self._level is not self.game.loaded:  # checkpoints of another level are of no use
            self._level, self._checkpoints, self._open = self.game.loaded, [], False
        return self._checkpoints

    def _drop_future(self) -> None:
        if self._present:
            now, self._present, self._open = self.game.steps, None, False
            self._checkpoints = [each for each in self._checkpoints if each.start < now]
            for checkpoint in self._checkpoints[-1:]:
                checkpoint.length = min(checkpoint.length, now - checkpoint.start)

    def _checkpoint(self) -> Checkpoint:
        self._drop_future()
        checkpoints = self._kept()
        if self._open:
            last = checkpoints[-1]
            # Copying a large world's tables must stay a small share of the time.
            spacing = max(SPACING, 20 * self._copy_seconds)
            if last.seconds < spacing and len(last.script) < MOST_MOVES:
                return last
            if not self.game.level.world.is_repeatable:  # nobody will read it
                last.script.clear()
                return last
        began = time.perf_counter()
        checkpoints.append(Checkpoint(self.game.state()))
        self._copy_seconds, self._open = time.perf_counter() - began, True
        room = min(MOST_CHECKPOINTS, max(2, MOST_BYTES // checkpoints[-1].bytes))
        while len(checkpoints) > room:
            self._thin()
        return checkpoints[-1]

    def _thin(self) -> None:
        """Drop the checkpoint that is least missed. The early and the recent ones matter most."""
        checkpoints, now = self._checkpoints, self.game.steps

        def missed(at: int) -> float:
            before, own, after = (checkpoint.start for checkpoint in checkpoints[at - 1 : at + 2])
            return (after - before) / (1 + min(own - checkpoints[0].start, now - own))

        at = min(range(1, len(checkpoints) - 1), key=missed)
        del checkpoints[at]

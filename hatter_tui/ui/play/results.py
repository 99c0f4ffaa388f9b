"""The person's last episode, marked, and their best on the level."""

from hatter_tui.game import records
from hatter_tui.game.game import Finished, Game
from hatter_tui.game.review import review
from hatter_tui.solvers.exact import Solution


class Results:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.record = records.best(game.level)
        self.finished: Finished | None = None
        self.stars: int | None = None  # until the level is solved
        self.new_best = False

    @property
    def unmarked(self) -> bool:
        return self.stars is None and self.finished is not None and self._is_latest

    def note(self, finished: Finished, solution: Solution | None) -> None:
        """The score is kept at once. The stars follow when there is a solution."""
        self.finished, self.stars = finished, None
        self.new_best = self.mark(solution)

    def mark(self, solution: Solution | None) -> bool:
        """True on a new best score."""
        if not (self.finished and self._is_latest):
            return False
        if solution:
            found = review(self._game, solution)
            self.stars = found.stars if found else 0
        better = records.note(self._game.level, self.finished.score, self.stars or 0)
        self.record = records.best(self._game.level)
        return better

    @property
    def _is_latest(self) -> bool:
        return self.finished == self._game.finished


def star_text(count: int) -> str:
    return "★" * count + "☆" * (records.MOST_STARS - count)

"""The person's best on each level, and the stars of their last episode."""

import hashlib
import json
from pathlib import Path

from hatter_tui.files import BUILTIN_LEVELS, user_saves
from hatter_tui.game import records
from hatter_tui.game.game import YOU, Finished, Game
from hatter_tui.game.records import Record, star_text
from hatter_tui.game.review import review
from hatter_tui.levels.level import Level
from hatter_tui.solvers.exact import Solution
from hatter_tui.text.numbers import number
from hatter_tui.text.printable import printable

# The names of the records of earlier texts. Add one whenever a released level's words change.
_EARLIER_TEXTS = {
    "casino": "aaafad11f85a9d19f25e357b",
    "cliff": "c5e17aeb1ce5e83c86ca5e18",
    "gridworld": "f273e8cca560d446d6d70a4b",
    "four-by-three": "b64699f2e27aa905bcd9950b c004cfd1716fa9cd0a725ece",
    "frozen-lake": "35cd44a0534c671ba62140bf",
    "windy": "da3ed50d4f6c658ef25c5a7e",
    "four-rooms": "fa7ae9da65c9995b7e5e4e6e",
    "bandit": "900eef7bff19c1b9f0ab9f4b",
    "random-walk": "713e5b78b3113e1df33a2ab5 dfc62d859515d9ebeacaa813",
    "maximization-bias": "b5df252a1f5223b0df303c75 6136a2ce41f8bc930a801088",
    "dyna-maze": "a9193a139815fa3706091cad 9a207b1e88db7f92b3cee1e9",
    "tea-party": "cdcf8df196b000fcbc5b57d5",
    "hall-of-doors": "99ae20fb68f5d4f379456cf4",
    "rabbit-holes": "511c7ea8a5aba51440845c5e",
    "pool-of-tears": "c3954274da4c1b3739c6983a",
    "queens-croquet": "d3389945f8d75b6615e2c721",
    "tulgey-wood": "eae9c4f9c70128c6827cfb4b",
    "chain-walk": "43bf9bc64d7b8c8ecb96a697 ab4a9994daf95be4d4c4c9ff",
    "poor-features": "f1ace066c0a1a597d3ee750d 96fafec34de6dd6e7a9feb4d",
    "diverging-fit": "f68296e626f1063fabe70750 5007982cb5d4d8ab7674f515",
}


def best(level: Level) -> Record | None:
    return records.best(*_stems(level))


def is_kept(level: Level) -> bool:
    """False if the best could not be written."""
    return records.is_kept(_stem(level))


def note(level: Level, score: float, stars: int) -> bool:
    """Keep an episode's result, if it improves on either count. True on a new best score."""
    return records.note(Record(float(score), int(stars)), *_stems(level))


def _stem(level: Level) -> Path:
    source, world = level.source, level.world
    rules = source.kind, source.text.splitlines(), world.gamma, world.max_steps
    digest = hashlib.sha256(json.dumps(rules).encode())
    digest.update(level.layout.changed_meaning(source).encode())  # an older best is no best then
    if not source.text or (world.variants and not world.changes_at):  # each seed has its own
        for array in world.first, world.probability, world.next_state, world.reward, world.starts:
            digest.update(array.tobytes())
    return user_saves() / "bests" / digest.hexdigest()[:24]


def _stems(level: Level) -> list[Path]:
    """Its own, and those of a built-in level's earlier texts, whose scores mean the same."""
    stem, builtin = _stem(level), level.path and level.path.parent == BUILTIN_LEVELS
    earlier = _EARLIER_TEXTS.get(level.source.stem, "") if builtin else ""
    return [stem, *map(stem.with_name, earlier.split())]


class Results:
    """The person's last episode with its stars, and their best on the level."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.record = best(game.level)
        self.finished: Finished | None = None
        self.stars: int | None = None  # until the level is solved
        self.new_best = False

    @property
    def awaits_stars(self) -> bool:
        return self.stars is None and self.finished is not None and self._is_latest

    def note(self, finished: Finished, solution: Solution | None) -> None:
        """The score is kept at once. The stars follow when there is a solution."""
        self.finished, self.stars = finished, None
        self.new_best = self.find_stars(solution)

    def line(self, par: float | None) -> str:
        """The last episode in one line, to compare with others who play the same level."""
        assert self.finished, "there is an episode"
        tries = self._game.score(YOU).episodes
        parts = (
            f"Hatter {printable(self._game.level.source.stem)}",
            "" if self.stars is None else star_text(self.stars),
            f"{self._game.level.tea_word} {number(self.finished.score)}"
            + ("" if par is None else f" (par {number(par, 1)})"),
            f"try {tries:,}",
        )
        return " · ".join(filter(None, parts))

    def find_stars(self, solution: Solution | None) -> bool:
        """True on a new best score."""
        if not (self.finished and self._is_latest):
            return False
        if self._game.level.world.simulator:
            self.stars = self._game.level.stars_for(self.finished.score)
        elif solution:
            found = review(self._game, solution)
            self.stars = found.stars if found else 0
        better = note(self._game.level, self.finished.score, self.stars or 0)
        self.record = best(self._game.level)
        return better

    @property
    def _is_latest(self) -> bool:
        return self.finished == self._game.finished

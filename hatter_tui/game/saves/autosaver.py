"""Saving one open game: on request, and by itself when it has changed."""

import zlib
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from hatter_tui.errors import HatterError
from hatter_tui.game.controls import Controls
from hatter_tui.game.game import Game
from hatter_tui.game.saves import store
from hatter_tui.game.saves.contents import SaveContents
from hatter_tui.game.saves.reading import read_contents
from hatter_tui.game.saves.writing import pack
from hatter_tui.levels.deals import deal_named

FEW_STEPS = 20  # a game with fewer, and no finished episode, is a brief one
BRIEF_GAMES_KEPT, GAMES_KEPT = 5, 20


class Autosaver:
    """Call it from one thread at a time. The game plays on while its copy is written."""

    def __init__(self, game: Game, slot: store.SaveSlot | None = None) -> None:
        self.game, self.slot = game, slot or store.SaveSlot()
        self.controls: Controls | None = None  # of the screen that plays it
        self._saved = progress_of(game)

    @property
    def unsaved(self) -> bool:
        touched = self.game.steps > 0 or self.slot.latest is not None
        lost = self.slot.lost and (self.game.steps >= FEW_STEPS or bool(self.game.scores))
        return touched and (lost or progress_of(self.game) != self._saved)

    def save(self, path: Path | None = None) -> Path:
        """By default to its named save, or to a new one named after the level."""
        with self._held():
            progress, packed = progress_of(self.game), pack(self.game, from_app=True)
            rewound = self._rewound
        path = path or self.slot.path or store.path_for(self.game.level.source.stem)
        written, self._saved = self.slot.save(packed, path, rewound=rewound), progress
        return written

    def autosave(self, leaving: bool = False) -> None:
        """It is of the latest play, so that a look at the past never costs what came after."""
        with self._held():
            saved_past = None  # the named save of an earlier step, which is the one to continue
            if self.controls and self._rewound:
                if not leaving:
                    return
                saved_past = None if self.unsaved else self.slot.path
                self.controls.timeline.go_to(self.controls.timeline.last)
            if not self.unsaved:
                return
            progress, packed = progress_of(self.game), pack(self.game, from_app=True)
        self.slot.autosave(packed)
        self._saved = progress
        if saved_past:
            store.mark_last_game(saved_past)
        _drop_old_autosaves()

    @property
    def _rewound(self) -> bool:
        return self.controls is not None and self.game.steps < self.controls.timeline.last

    def _held(self) -> AbstractContextManager[object]:
        return self.controls.held() if self.controls else nullcontext()


def progress_of(game: Game) -> object:
    """Differs once there is something new to save. Speed, pauses and views leave it alone."""
    runs = [
        (name, run.position, dict(run.settings), str(run.agent.rng.bit_generator.state))
        for name, run in list(game.runs.items())
    ]
    own = zlib.crc32(game.history.own.tobytes())
    return game.level.source, game.steps, game.run.learner.name, dict(game.left_at), runs, own


def _drop_old_autosaves() -> None:
    """Each level's longest game stays, and so does any from a Hatter that never removed one."""
    found: dict[Path, SaveContents] = {}
    for path in filter(store.is_autosave, store.saves()):
        with suppress(HatterError):
            found[path] = read_contents(path)
    brief = [path for path, saved in found.items() if _is_brief(saved)]
    games = [path for path, saved in found.items() if saved.format > 1 and path not in brief]
    by_length = sorted(games, key=lambda path: found[path].steps)
    longest = {_level_or_deal(found[path].level.stem): path for path in by_length}
    for path in {*brief[BRIEF_GAMES_KEPT:], *games[GAMES_KEPT:]} - {*longest.values()}:
        with suppress(OSError):
            path.unlink()


def _is_brief(contents: SaveContents) -> bool:
    steps = max(contents.steps, *(run.place.steps for run in contents.runs))
    return steps < FEW_STEPS and not contents.scores


def _level_or_deal(stem: str) -> str:
    """Deals are endless, so all count as one level."""
    return "deal" if deal_named(stem) else stem

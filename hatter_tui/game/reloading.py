"""Noticing that a level's file was saved, however an editor goes about it."""

from pathlib import Path

from hatter_tui.game.saves.shelf import Stamp, stamp_of
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level, read_source

_NEVER = Stamp(-1, -1, -1)


class LevelFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen: Stamp | None = _NEVER
        self._read: Stamp | None = _NEVER

    def changed(self) -> bool:
        """True once for each save, when two looks in a row agree: the writer has finished."""
        before, self._seen = self._seen, stamp_of(self.path)
        if before == self._seen != self._read:
            self._read = self._seen
            return True
        return False

    def newer_than(self, level: Level) -> Level | None:
        """None if the file says the same. A discount that was given in place of its own stays."""
        source = read_source(self.path, level.source.gamma)
        same = source == level.source and self.path == level.path
        return None if same else build_level(source, self.path)

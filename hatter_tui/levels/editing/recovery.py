"""A copy of unsaved work, as an ordinary level file, in case the terminal is lost."""

import hashlib
import os
import secrets
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hatter_tui import files
from hatter_tui.levels.editing.draft import Draft
from hatter_tui.levels.load import read_source


class Recovery:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._folder = draft, files.user_saves() / "recovery"
        self._token = secrets.token_hex(3)  # two editors of one level each keep their own
        self._lock = threading.Lock()
        self._kept: Path | None = None
        self._text: str | None = None
        self.abandoned = False  # the author chose to drop the changes

    def left_behind(self) -> Path | None:
        """The newest work that an earlier editor of this level did not save."""
        with suppress(OSError, ValueError):
            return max(self._folder.glob(f"{self._mark()}-*"), key=os.path.getmtime)
        return None

    def restore(self, found: Path) -> None:
        """As a change that can be undone."""
        draft = self._draft
        draft.change(replace(read_source(found), stem=draft.source.stem))
        with suppress(OSError):
            if draft.path and draft.path.stat().st_mtime > found.stat().st_mtime:
                draft.on_disk = None  # the file is newer than this work, so saving must ask
        self.keep_up()
        forget(found)

    def keep_up(self) -> None:
        """Writes the copy, or removes it if nothing is unsaved. Any thread may call it."""
        with self._lock:
            source, old = self._draft.source, self._kept
            if self.abandoned or not self._draft.unsaved:
                self._kept = self._text = None
            elif source.text != self._text:
                path = self._folder / f"{self._mark()}-{self._token}.{source.kind}"
                with files.replacing(path) as stream:
                    stream.write(source.text.encode())
                self._kept, self._text = path, source.text
            if old and old != self._kept:
                forget(old)

    def _mark(self) -> str:
        return hashlib.sha256(os.fsencode(self._draft.origin)).hexdigest()[:12]


def forget(path: Path) -> None:
    with suppress(OSError):
        path.unlink()

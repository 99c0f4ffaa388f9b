"""A copy of unsaved work, as an ordinary level file, in case the terminal is lost."""

import hashlib
import json
import os
import secrets
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import BaseFileLock, FileLock

from hatter_tui import files
from hatter_tui.levels.catalogue import files_in
from hatter_tui.levels.editing.draft import Draft, open_draft
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import read_source


class Origin(msgspec.Struct):
    """What a copy is a copy of."""

    name: str = "unnamed"
    file: str | None = None
    saved_text: str = ""  # a digest, by which the same level is known when it comes from a save


class Unsaved(NamedTuple):
    path: Path
    origin: Origin
    written: float


class Recovery:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._token = secrets.token_hex(3)  # two editors of one level each keep their own
        self._lock = threading.Lock()
        self._kept: Path | None = None
        self._text: str | None = None
        self._in_use: BaseFileLock | None = None  # tells other editors to leave the copy alone
        self._closed = False
        self.abandoned = False  # the author chose to drop the changes

    def left_behind(self) -> Unsaved | None:
        """The newest work that an earlier editor of this level did not save."""
        draft, text = self._draft, _digest(self._draft.saved.text)
        for found in unsaved_work():
            from_a_save = draft.path is None and found.origin.saved_text == text
            if from_a_save or found.path.name.startswith(_digest(draft.origin)):
                return found
        return None

    def restore(self, found: Unsaved) -> None:
        """As a change that can be undone."""
        draft = self._draft
        draft.change(replace(read_source(found.path), stem=draft.source.stem))
        if draft.path is None and found.origin.file:
            draft.belong_to(Path(found.origin.file))
        with suppress(OSError):
            if draft.path and draft.path.stat().st_mtime > found.written:
                draft.on_disk = None  # the file is newer than this work, so saving must ask
        self.keep_up()
        forget(found.path)

    def keep_up(self) -> None:
        """Writes the copy, or removes it if nothing is unsaved. Any thread may call it."""
        with self._lock:
            draft, old = self._draft, self._kept
            if self._closed:
                return
            if self.abandoned or not draft.unsaved:
                self._release()
                self._kept = self._text = None
            elif (source := draft.source).text != self._text:
                path = _folder() / f"{_digest(draft.origin)}-{self._token}.{source.kind}"
                if path != old:
                    self._claim(path)
                with files.replacing(path) as stream:
                    stream.write(source.text.encode())
                self._kept, self._text = path, source.text
            if old and old != self._kept:
                forget(old)

    def close(self) -> None:
        """What is still unsaved is then left for the next editor."""
        try:
            self.keep_up()
        finally:
            with self._lock:
                self._closed = True
                self._release()

    def _claim(self, path: Path) -> None:
        draft = self._draft
        origin = Origin(
            draft.source.stem, str(draft.path) if draft.path else None, _digest(draft.saved.text)
        )
        with files.replacing(_note(path, "json")) as stream:
            stream.write(json.dumps(msgspec.to_builtins(origin)).encode())
        self._release()
        with suppress(OSError):
            self._in_use = FileLock(_note(path, "lock"), timeout=1, thread_local=False)
            self._in_use.acquire()

    def _release(self) -> None:
        if self._in_use:
            self._in_use.release()


def unsaved_work() -> list[Unsaved]:
    """The copies that no open editor is keeping, newest first."""
    found = []
    for path in files_in(_folder()):
        with suppress(OSError), FileLock(_note(path, "lock"), blocking=False):
            found.append(Unsaved(path, _origin_of(path), path.stat().st_mtime))
    return sorted(found, key=lambda each: -each.written)


def draft_for(found: Unsaved) -> Draft:
    """The level that it is a copy of: its file, if that is still there."""
    if found.origin.file and os.path.isfile(found.origin.file):  # noqa: PTH113
        return open_draft(Path(found.origin.file))
    return Draft(Source(found.path.suffix[1:], "", found.origin.name))


def forget(path: Path) -> None:
    for each in path, _note(path, "json"), _note(path, "lock"):
        with suppress(OSError):
            each.unlink()


def _origin_of(path: Path) -> Origin:
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        return msgspec.convert(json.loads(_note(path, "json").read_bytes()), Origin)
    return Origin()


def _folder() -> Path:
    return files.user_saves() / "recovery"


def _note(path: Path, kind: str) -> Path:
    return files.user_saves() / ".editors" / f"{path.name}.{kind}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:12]

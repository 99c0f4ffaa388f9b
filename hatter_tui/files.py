"""Where the user's files live, and writing them without losing any."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import platformdirs

from hatter_tui.errors import HatterError

_PACKAGE = Path(__file__).resolve().parent
_PACKAGED_LEVELS = _PACKAGE / "builtin_levels"
_CHECKOUT = None if _PACKAGED_LEVELS.is_dir() else _PACKAGE.parent

LONGEST_WAIT = 20  # seconds, for another app to finish saving
STALE = 10  # seconds, after which a draft that nobody holds was left by a killed process

_allowed: list[Path] = []  # anywhere, if there are none

BUILTIN_LEVELS = _CHECKOUT / "levels" if _CHECKOUT else _PACKAGED_LEVELS
GLOSSARY = (_CHECKOUT / "docs" if _CHECKOUT else _PACKAGE) / "glossary.md"


def home() -> Path:
    if chosen := os.environ.get("HATTER_HOME"):
        return Path(chosen).expanduser().resolve()
    return _CHECKOUT or platformdirs.user_data_path("hatter", appauthor=False)


def user_levels() -> Path:
    return BUILTIN_LEVELS / "mine" if home() == _CHECKOUT else home() / "levels"


def user_saves() -> Path:
    return home() / "saves"


def confine(named: Iterable[Path]) -> None:
    """From now on, read and write only in the home folder and these files."""
    _allowed[:] = [real_path(path) for path in (home(), *named)]
    with suppress(OSError):  # so that a bare file name means one that is allowed
        home().mkdir(parents=True, exist_ok=True)
        if os.environ.get("HATTER_HOME"):  # which may be relative
            os.environ["HATTER_HOME"] = str(home())
        os.chdir(home())


def is_allowed(path: Path, *, writing: bool = False) -> bool:
    if not _allowed:
        return True
    real, built_in = real_path(path), () if writing else (_PACKAGE, BUILTIN_LEVELS)
    return any(real.is_relative_to(place) for place in (*_allowed, *built_in))


def check_allowed(path: Path, *, writing: bool = False) -> None:
    if not is_allowed(path, writing=writing):
        raise HatterError(f"In a browser, Hatter keeps to {home()}, and {path} is outside it.")


@contextmanager
def one_app_at_a_time() -> Iterator[None]:
    """Around choosing a name and writing to it. Where the home is read-only there is no lock."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(FileLock(user_saves() / ".lock", timeout=LONGEST_WAIT))
        yield


def check_can_write(path: Path) -> None:
    """Fail before long work, not after it."""
    with suppress(_RehearsalError), replacing(path):
        raise _RehearsalError


class _RehearsalError(Exception):
    pass


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all: what was there stays until the block has succeeded."""
    check_allowed(path, writing=True)
    target = real_path(path)  # through a link, not over it
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        a_stream = str(path).startswith(("/dev/std", "/dev/fd/"))  # may lead to the shell's file
        if a_stream or (target.exists() and not (target.is_file() and os.access(target, os.W_OK))):
            raise HatterError(f"Cannot write {path}: it is read-only, or not an ordinary file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_stale_drafts(target.parent)
        with draft.open("wb") as stream:
            with suppress(OSError):
                _hold(stream)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise HatterError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _hold(stream: BinaryIO) -> None:
    """Until it is closed. Raises if it is held already. Windows itself guards an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_stale_drafts(folder: Path) -> None:
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.tmp"):
        with suppress(OSError):
            if draft.is_file() and time.time() - draft.stat().st_mtime > STALE:
                with draft.open("rb") as stream:
                    _hold(stream)
                draft.unlink()


class Stamp(NamedTuple):
    """Differs once anyone has written the file."""

    written_ns: int
    size: int
    inode: int


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ino)


def typed_path(text: str) -> Path:
    """With ~ expanded. Unlike `Path.expanduser`, it raises nothing for an unknown user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def real_path(path: Path | str) -> Path:
    """With links followed. Unlike `Path.resolve`, it raises nothing for a loop of them."""
    return Path(os.path.realpath(path))


class FileWatch:
    def __init__(self, path: Path, read_at: Stamp | None = None) -> None:
        """Unless it is told how the file was when it was read, that counts as a change."""
        self.path = path
        self._seen = self._reported = cast(Stamp | None, read_at or Stamp(-1, -1, -1))

    def changed(self) -> bool:
        """True once for each save, when two looks in a row agree: the writer has finished."""
        before, self._seen = self._seen, stamp_of(self.path)
        if news := before == self._seen != self._reported:
            self._reported = self._seen
        return news

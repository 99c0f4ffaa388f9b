"""Where the user's files live, and writing them without losing any."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from hatter_tui.errors import HatterError

_PACKAGE = Path(__file__).resolve().parent
_PACKAGED_LEVELS = _PACKAGE / "builtin_levels"
_CHECKOUT = None if _PACKAGED_LEVELS.is_dir() else _PACKAGE.parent

BUILTIN_LEVELS = _CHECKOUT / "levels" if _CHECKOUT else _PACKAGED_LEVELS


def home() -> Path:
    if chosen := os.environ.get("HATTER_HOME"):
        return Path(chosen).expanduser().resolve()
    return _CHECKOUT or platformdirs.user_data_path("hatter", appauthor=False)


def user_levels() -> Path:
    return BUILTIN_LEVELS / "mine" if home() == _CHECKOUT else home() / "levels"


def user_saves() -> Path:
    return home() / "saves"


def check_can_write(path: Path) -> None:
    """Fail before long work, not after it."""
    with suppress(_RehearsalError), replacing(path):
        raise _RehearsalError


class _RehearsalError(Exception):
    pass


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all: what was there stays until the block has succeeded."""
    target = Path(os.path.realpath(path))  # through a link, not over it
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        a_stream = str(path).startswith(("/dev/std", "/dev/fd/"))  # may lead to the shell's file
        if a_stream or (target.exists() and not (target.is_file() and os.access(target, os.W_OK))):
            raise HatterError(f"Cannot write {path}: it is read-only, or not an ordinary file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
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

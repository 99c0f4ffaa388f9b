"""Choices about the app that are remembered from one run to the next. Each is on or off."""

from contextlib import suppress
from pathlib import Path

from hatter_tui.files import stamp_of, user_saves

EVERY_PANEL, IN_TURNS = "every-panel", "turn-by-turn"


def is_on(name: str) -> bool:
    return stamp_of(_path(name)) is not None


def turn(name: str, on: bool) -> None:
    """Where the folder is read-only, it is not remembered."""
    with suppress(OSError):
        _path(name).parent.mkdir(parents=True, exist_ok=True)
        _path(name).touch() if on else _path(name).unlink()


def _path(name: str) -> Path:
    return user_saves() / "preferences" / name

"""Running the app as a process, whose terminal may vanish at any time."""

import gc
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from textual.app import App

from hatter_tui.ui.base.open_games import OpenGames

POLL = 0.5  # seconds
GRACE = 2  # seconds for the screens to close, once the games are saved
_SIGNALS = [
    getattr(signal, name) for name in ("SIGHUP", "SIGINT", "SIGTERM") if hasattr(signal, name)
]


def is_served() -> bool:
    return "TEXTUAL_DRIVER" in os.environ


def tune_interpreter() -> None:
    # The learner's thread needs the interpreter briefly between slices, and must not queue for it.
    sys.setswitchinterval(0.0005)
    # Each frame makes thousands of short-lived objects, and collecting after them drops frames.
    gc.set_threshold(50_000)


def run(app: App[Any], games: OpenGames) -> None:
    tune_interpreter()
    watcher = _HangupWatcher(app, games)
    before = {each: signal.signal(each, watcher.signalled) for each in _SIGNALS}
    watcher.start()
    try:
        app.run()
    finally:
        failure = games.finish(crashed=app.return_code == 1)
        watcher.stop()
        for each, handler in before.items():
            signal.signal(each, handler)
    if failure:
        with suppress(OSError):
            print(f"The game was not saved. {failure}", file=sys.stderr)
    if app.return_code or failure:
        sys.exit(app.return_code or 1)


class _HangupWatcher(threading.Thread):
    """It saves from a thread of its own, since the app's can be stuck on a dead terminal."""

    def __init__(self, app: App[Any], games: OpenGames) -> None:
        super().__init__(daemon=True)
        self._games = games
        self._app, self._parent, self._had_terminal = app, os.getppid(), os.isatty(1)
        self._alarm, self._status, self._watching = threading.Event(), 129, True

    def signalled(self, number: int, frame: object) -> None:
        self._status = 128 + number
        self._alarm.set()

    def stop(self) -> None:
        self._watching = False
        self._alarm.set()

    def run(self) -> None:
        while not self._alarm.wait(POLL) and not self._abandoned():
            pass
        if not self._watching:
            return
        self._games.finish()
        self._app.call_later(self._app.exit, None, self._status)
        time.sleep(GRACE)
        if self._watching:
            self._games.finish()  # never leave in the middle of a write
            os._exit(self._status)

    def _abandoned(self) -> bool:
        if is_served():
            return os.getppid() != self._parent
        return self._had_terminal and not os.isatty(1)

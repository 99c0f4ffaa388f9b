"""The app's open games, and all the saving of them, in order and off the screen's thread."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textual.app import App

from hatter_tui.errors import HatterError
from hatter_tui.game.game import Game
from hatter_tui.game.saves.autosaver import Autosaver, progress_of
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.store import SaveSlot
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner
from hatter_tui.levels.level import Level
from hatter_tui.threads import QUICK, Worker, reraise

GAMES_KEPT = 8
LARGE = 100_000  # states: such a game is not kept in memory once it is left and saved
LONGEST_WAIT = 30  # seconds, in case a student's rule never gives the game back


class OpenGames:
    def __init__(self, app: App[Any], own_rules: Sequence[Learner]) -> None:
        """`own_rules` were named on the command line, and are the only ones ever run."""
        self._app, self._own_rules = app, own_rules
        self.autosavers: dict[Game, Autosaver] = {}  # the game in play is the last
        self._worker = Worker(on_error=self._failed)
        self._complained = False  # autosaves that keep failing are reported once
        self._quitting = False
        self._given_up: object = None  # the progress that a second quit gives up

    def read_save(self, path: Path) -> tuple[Game, SaveSlot]:
        """Any thread may call it."""
        slot = SaveSlot(path)
        return load_game(path, self._own_rules, Compile.IN_BACKGROUND), slot

    def game_on(self, level: Level) -> Game | None:
        """The latest game on this level, or on an earlier version of its file."""
        for game in reversed(self.autosavers):
            same_file = level.path and level.path == game.level.path
            same_gamma = level.source.gamma == game.level.source.gamma
            if level.source == game.level.source or (same_file and same_gamma):
                return game
        return None

    def turn_to(self, game: Game, slot: SaveSlot | None) -> None:
        """Make this the game in play, and autosave those that are left."""
        others = [each for each in self.autosavers.values() if each.game is not game]
        recent = [each for each in others[1 - GAMES_KEPT :] if _is_small(each.game)]
        kept = [each for each in others if each in recent or each.unsaved]
        autosaver = self.autosavers.get(game) or Autosaver(game, slot)
        self.autosavers = {each.game: each for each in (*kept, autosaver)}

        def leave() -> None:
            self._report(_autosave(others, leaving=True))
            for each in others:
                if each.game is not next(reversed(self.autosavers)):
                    each.controls = None  # with its timeline, which is large

        if others:
            self._worker.do(leave, QUICK)

    def save(self, game: Game, path: Path | None = None) -> None:
        autosaver = self.autosavers[game]
        self._worker.do(lambda: self._app.notify(f"Saved to {autosaver.save(path)}"), QUICK)

    def autosave(self) -> None:
        if not self._worker.busy:
            autosavers = list(self.autosavers.values())
            self._worker.do(lambda: self._report(_autosave(autosavers)))

    def quit(self) -> None:
        """If the autosave fails the game stays open, until the person quits again."""
        if self._quitting:
            self._app.exit()
            return
        self._quitting = True
        self._worker.do(self._save_and_quit, patience=0.5)
        if self._worker.busy:
            self._app.notify("Saving the game before quitting…")

    def finish(self, crashed: bool = False) -> str | None:
        """The last autosave, from any thread, with or without a screen. Gives what went wrong."""
        autosavers, done = list(self.autosavers.values()), threading.Event()
        failure: str | None = "The learner did not stop."

        def last() -> None:
            nonlocal failure
            try:
                for autosaver in autosavers if crashed else ():
                    autosaver.slot = SaveSlot()  # the autosave from before the fault stays too
                failure = _autosave(autosavers, leaving=True)
            finally:
                done.set()

        self._worker.do(last)
        done.wait(LONGEST_WAIT)
        return failure

    def _save_and_quit(self) -> None:
        autosavers = list(self.autosavers.values())
        for autosaver in autosavers:
            if autosaver.controls and autosaver.controls.moving:
                autosaver.controls.pause(True)
        failure = _autosave(autosavers, leaving=True)
        progress = [progress_of(autosaver.game) for autosaver in autosavers]
        if failure and progress != self._given_up:
            self._given_up, self._quitting = progress, False
            advice = "Press q again to quit anyway, or S to save it elsewhere."
            self._say(f"{failure} {advice}", "The game is not saved")
        else:
            self._app.call_later(self._app.exit)

    def _report(self, failure: str | None) -> None:
        if failure and not self._complained:
            self._say(failure, "The autosave failed")
        self._complained = failure is not None

    def _say(self, words: str, title: str) -> None:
        self._app.notify(words, title=title, severity="error", timeout=15)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, HatterError):
            self._say(str(error), "The game is not saved")
        else:
            self._app.call_later(reraise, error)


def _is_small(game: Game) -> bool:
    return game.level.world.n_states < LARGE


def _autosave(autosavers: list[Autosaver], leaving: bool = False) -> str | None:
    """Tries them all, and gives the last failure."""
    failure = None
    for autosaver in autosavers:
        try:
            autosaver.autosave(leaving)
        except HatterError as error:
            failure = str(error)
    return failure

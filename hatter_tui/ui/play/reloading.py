"""Reloads the level, or a student's learner, when its file is saved."""

from functools import partial
from pathlib import Path

from hatter_tui.errors import HatterError
from hatter_tui.files import FileWatch
from hatter_tui.game.game import Game
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.own_rule import load_rule
from hatter_tui.learners.registry import resolve
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level, read_source
from hatter_tui.text.printable import printable
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.play.session import Session

POLL = 0.25  # seconds between two looks at the file
MOST_MISTAKES = 4  # in a message


class Reloader:
    def __init__(self, screen: CommandScreen[None], session: Session) -> None:
        self._screen, self._session, path = screen, session, session.game.level.path
        self._file = FileWatch(path) if path else None
        self._rule: FileWatch | None = None

    def follow(self, path: Path | None) -> None:
        """The file that the editor saved, which is a copy if the level was built in."""
        if path:
            self._file = FileWatch(path)
            self._session.do(partial(self._load, path))

    def poll(self) -> None:
        """A screen above may be working on this game, so a change waits until it is closed."""
        idle = self._screen.is_active and not self._session.worker.busy
        if self._file and idle and self._file.changed():
            self._session.worker.do(partial(self._load, self._file.path))
        elif idle and (path := self._session.game.run.learner.file):
            if not self._rule or self._rule.path != path:
                self._rule = FileWatch(path, self._session.game.run.learner.file_stamp)
            if self._rule.changed():
                self._session.do(partial(self._load_rule, path))

    def _load_rule(self, path: Path) -> None:
        try:
            self._session.controls.reload_learner(load_rule(path))
        except HatterError as error:
            self._screen.call_later(self._refuse, str(error), "learner")
        else:
            self._screen.call_later(self._took_rule, path)

    def _took_rule(self, path: Path) -> None:
        self._screen.app.clear_notifications()
        self._show_mistake("")
        keys = "p goes on, and R" if self._session.controls.paused else "R"
        self._screen.notify(f"Reloaded {path.name}, with its Q. {keys} starts afresh.", timeout=5)

    def _load(self, path: Path) -> None:
        """A discount that was given in place of the level's own stays."""
        level = self._session.game.level
        try:
            source = read_source(path, level.source.gamma)
            same = source == level.source and path == level.path
            self._screen.call_later(self._take, path, None if same else build_level(source, path))
        except HatterError as error:
            self._screen.call_later(self._refuse, str(error).replace(str(path), path.name))

    def _take(self, path: Path, level: Level | None) -> None:
        """On the screen's own thread, so that no frame is drawn from half of each level."""
        if not self._screen.is_active:
            self._file = FileWatch(path)
            return
        self._show_mistake("")
        if level:
            game = self._session.game
            before = dict(game.run.settings), resolve(game.run.learner, None, game.level.settings)
            try:
                self._session.change_level(level)
            except HatterError as error:
                self._refuse(str(error))
                return
            news = _settings_news(game, *before)
            words = " ".join([f"Reloaded {path.name}.", *news])
            self._screen.notify(words, timeout=6 if news else 2)
            self._screen.draw()

    def _refuse(self, words: str, what: str = "level") -> None:
        lines = [printable(line) for line in words.splitlines()]
        if len(lines) > MOST_MISTAKES:
            lines[MOST_MISTAKES:] = [f'{len(lines) - MOST_MISTAKES} more: see "hatter check".']
        self._show_mistake(lines[0])
        title = f"The last good {what} stays in play"
        self._screen.notify("\n".join(lines), title=title, severity="error", timeout=12)

    def _show_mistake(self, mistake: str) -> None:
        if self._session.mistake:
            self._screen.app.clear_notifications()
        self._session.mistake = mistake
        self._screen.draw()


def _settings_news(game: Game, had: Settings, suggested: Settings) -> list[str]:
    """What became of each setting that the level's file has changed."""
    now = game.run.settings
    return [
        f"{name} is now {value}." if now[name] != had[name] else f"Your own {name} stays."
        for name, value in resolve(game.run.learner, None, game.level.settings).items()
        if value not in (suggested[name], had[name])
    ]

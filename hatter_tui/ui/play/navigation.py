"""The ways out of the play screen: to other screens, to a new deal, and to a save."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from hatter_tui.game.race import racer_of
from hatter_tui.game.saves.store import typed_save_path
from hatter_tui.threads import do_nothing
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.play.reloading import Reloader
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.form import Ask


class Navigation:
    def __init__(self, screen: CommandScreen[None], session: Session, reloader: Reloader) -> None:
        self._screen, self._session, self._reloader = screen, session, reloader
        self._game = session.game
        self._interrupted = False  # the learner was driving, and goes on when the person is back

    @property
    def kept(self) -> bool:
        """A draft that is being tried is no game to save."""
        return self._game in self._screen.hatter.games.autosavers

    def come_back(self) -> None:
        if self._interrupted and self._screen.is_active:
            self._interrupted = False
            self._session.do(partial(self._session.controls.pause, False))

    def save(self, path: Path | None = None) -> None:
        self._screen.hatter.games.save(self._game, path)

    def save_as(self) -> None:
        named = self._screen.hatter.games.autosavers[self._game].slot.path
        name = named.stem if named else self._game.level.source.stem
        self._screen.ask(Ask("Save as: a name, or a path", name, typed_save_path), self.save)

    def levels(self) -> None:
        self._screen.hatter.open("picker", self._game.level.source.stem)

    def new_deal(self) -> None:
        """The same learner begins on it."""
        self.visit("deal", self._game.level, racer_of(self._game.run))

    def duel(self) -> None:
        self.visit("duel", self._game)

    def blind(self) -> None:
        self.visit("blind", self._game.level, racer_of(self._game.run))

    def race(self) -> None:
        self.visit("race", self._game.level, self._game)

    def labs(self) -> None:
        self.visit("labs", self._screen.app, self._game.level, self._session.controls)

    def review(self) -> None:
        self.visit("review", self._game, self._session.evaluator)

    def edit(self) -> None:
        self.visit("editor", self._game.level, then=self._reloader.follow)

    def visit(
        self, route: str, *arguments: object, then: Callable[[Any], object] = do_nothing
    ) -> None:
        if self._session.controls.moving:
            self._interrupted = True
            self._session.do(partial(self._session.controls.pause, True))
        self._screen.hatter.open(route, *arguments, then=then)
        self.come_back()  # it may have declined to open

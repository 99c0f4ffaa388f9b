"""The dialog for choosing the game's learner. The settings of the one in use change live."""

from typing import Any, cast

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Label, Select

from hatter_tui.experiments.entrants import Entrant
from hatter_tui.game.game import CatchUp, Game
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.registry import REGISTRY, learners_for, resolve
from hatter_tui.text.numbers import counted
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.method_dialog import MethodDialog

_CATCH_UP = {"mine": "your moves", "all": "all recent play", "nothing": "nothing"}


class LearnerDialog(MethodDialog):
    WAY_OUT = "close"
    DEFAULT_CSS = """
    LearnerDialog #catching { height: 1; }
    LearnerDialog #catching Label { width: 15; color: $text-muted; }
    LearnerDialog #catching Select { width: 1fr; max-width: 34; }
    """

    def __init__(self, session: Session) -> None:
        game = session.game
        own = [run.learner for run in game.runs.values() if run.learner.name not in REGISTRY]
        learners = [*own, *learners_for(game.level.world)]
        entrants = [_entrant(game, learner) for learner in learners]
        super().__init__(
            "Learner", entrants, learners.index(game.run.learner), "choose", game.level.world
        )
        self.session = session
        choices = [(words, name) for name, words in _CATCH_UP.items()]
        self._catch_up = Select(choices, allow_blank=False, compact=True)

    @property
    def learner(self) -> Learner:
        return self.entrants[self.chosen].learner

    @property
    def in_use(self) -> bool:
        return self.learner is self.session.game.run.learner

    def footnotes(self) -> ComposeResult:
        yield Horizontal(Label("catch up on"), self._catch_up, id="catching")

    def describe(self, standing: str = "") -> None:
        name, game = self.learner.name, self.session.game
        run = game.runs.get(name)
        kept = f"keeps {counted(run.steps, 'step')} of learning" if run else "new"
        super().describe(f"{name} · {'in use: changes are live' if self.in_use else kept}")
        self.query_one("#catching").display = not self.in_use and game.steps > 0

    def submitted(self) -> None:
        if not self.in_use:
            self.action_accept()

    def on_form_changed(self) -> None:
        if self.in_use:
            self._apply()

    def action_accept(self) -> None:
        if self.keep():
            self._apply()
            super().action_close()

    def action_close(self, result: Any = None) -> None:
        self.keep()
        self.on_form_changed()
        super().action_close()

    def _apply(self) -> None:
        learner, settings, run = self.learner, self.settings, self.session.game.run
        catch_up = cast(CatchUp, self._catch_up.value)

        def choose(game: Game) -> None:
            game.choose(learner, settings, catch_up)
            game.run.warm_up()

        if (learner, settings) != (run.learner, run.settings):
            self.session.change(choose)


def _entrant(game: Game, learner: Learner) -> Entrant:
    run = game.runs.get(learner.name)
    sign = "●" if run is game.run else "○" if run else " "
    settings = run.settings if run else resolve(learner, None, game.level.settings)
    return Entrant(f"{sign} {learner.title}", learner, dict(settings))

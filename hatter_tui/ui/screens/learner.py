"""Choosing the learner. The settings of the one in use change live."""

from typing import Any, cast

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, OptionList, Select, Static
from textual.widgets.option_list import Option

from hatter_tui.game.game import CatchUp, Game
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.registry import REGISTRY, resolve
from hatter_tui.ui.commands import QUIT, Command
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.screens.dialogs import Dialog
from hatter_tui.ui.text import counted
from hatter_tui.ui.widgets.settings_form import SettingsForm

_CATCH_UP = {"mine": "your moves", "all": "all recent play", "nothing": "nothing"}


class LearnerDialog(Dialog[None]):
    KEYS = (
        Command("enter", "choose", "choose", "Choose this learner", "Learner"),
        Command("tab,right", "app.focus_next", "settings", "Next setting", "Learner"),
        Command("escape", "leave", "close", "Close", "App"),
        QUIT,
    )
    DEFAULT_CSS = """
    LearnerDialog > #dialog { width: 92; height: 22; padding: 1 1 0 1; }
    LearnerDialog #both { height: 1fr; }
    LearnerDialog #learners { width: 20; height: 100%; margin-right: 2; }
    LearnerDialog #about { height: auto; margin-bottom: 1; }
    LearnerDialog #catching { height: 1; }
    LearnerDialog #catching Label { width: 15; color: $text-muted; }
    LearnerDialog #catching Select { width: 1fr; max-width: 34; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__("Learner")
        self.session, game = session, session.game
        own = [run.learner for run in game.runs.values() if run.learner.name not in REGISTRY]
        self._learners = [*own, *REGISTRY.values()]
        self._shown = game.run.learner
        self._drafts: dict[Learner, dict[str, Any]] = {}
        self._form = SettingsForm(game.run.settings)
        choices = [(words, name) for name, words in _CATCH_UP.items()]
        self._catch_up = Select(choices, allow_blank=False, compact=True)

    def contents(self) -> ComposeResult:
        options = OptionList(*map(self._option, self._learners), id="learners", compact=True)
        options.highlighted = self._learners.index(self._shown)
        with Horizontal(id="both"):
            yield options
            with Vertical():
                yield Static(id="about")
                yield self._form
                yield Horizontal(Label("catch up on"), self._catch_up, id="catching")

    def on_mount(self) -> None:
        self._describe()

    async def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        learner, game = self._learners[event.option_index], self.session.game
        if event.option_list.id == "learners" and learner is not self._shown:
            self._drafts[self._shown], self._shown = self._form.values, learner
            run = game.runs.get(learner.name)
            usual = run.settings if run else resolve(learner, None, game.level.settings)
            self._describe()
            await self._form.show(self._drafts.get(learner, usual))

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def on_input_submitted(self) -> None:
        if self._shown is not self.session.game.run.learner:
            self.action_choose()

    def on_settings_form_changed(self) -> None:
        if self._shown is self.session.game.run.learner:
            self._apply()

    def action_choose(self) -> None:
        if self._form.commit():
            self._apply()
            self.close()

    def action_leave(self) -> None:
        self._form.commit()
        self.on_settings_form_changed()
        self.close()

    def _apply(self) -> None:
        learner, settings, run = self._shown, dict(self._form.values), self.session.game.run
        catch_up = cast(CatchUp, self._catch_up.value)

        def choose(game: Game) -> None:
            game.choose(learner, settings, catch_up)
            game.run.warm_up()

        if (learner, settings) != (run.learner, run.settings):
            self.session.change(choose)

    def _option(self, learner: Learner) -> Option:
        game = self.session.game
        sign = "●" if learner is game.run.learner else "○" if learner.name in game.runs else " "
        return Option(Content(f"{sign} {learner.title}"))

    def _describe(self) -> None:
        learner, game = self._shown, self.session.game
        run, in_use = game.runs.get(learner.name), learner is game.run.learner
        standing = f"keeps {counted(run.steps, 'step')} of learning" if run else "new"
        self.query_one("#about", Static).update(
            Content.assemble(
                (learner.title, "bold $primary"),
                (
                    f"  {learner.name} · {'in use: changes are live' if in_use else standing}\n",
                    "$text-muted",
                ),
                (" · ".join(learner.kind) + "\n", "$secondary"),
                learner.summary,
                (f"\n{learner.rule}" if learner.rule else "", "$accent"),
            )
        )
        self.query_one("#catching").display = not in_use and game.steps > 0

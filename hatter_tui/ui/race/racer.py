"""Choosing the learner of one lane, and its settings."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from hatter_tui.game.race import Racer, usual_racer
from hatter_tui.learners.learner import Learner
from hatter_tui.levels.level import Level
from hatter_tui.ui.commands import QUIT, Command
from hatter_tui.ui.screens.dialogs import Dialog
from hatter_tui.ui.widgets.settings_form import SettingsForm


class RacerDialog(Dialog[Racer]):
    KEYS = (
        Command("enter", "choose", "race", "Start the race again, with this learner", "Learner"),
        Command("tab,right", "app.focus_next", "settings", "Next setting", "Learner"),
        Command("escape", "close", "cancel", "Cancel", "App"),
        QUIT,
    )
    DEFAULT_CSS = """
    RacerDialog > #dialog { width: 92; height: 20; padding: 1 1 0 1; }
    RacerDialog #both { height: 1fr; }
    RacerDialog #learners { width: 20; height: 100%; margin-right: 2; }
    RacerDialog #about { height: auto; margin-bottom: 1; }
    """

    def __init__(self, lane: int, racer: Racer, learners: Sequence[Learner], level: Level) -> None:
        super().__init__(f"Lane {lane + 1}")
        self._learners, self._shown = learners, racer[0]
        self._drafts = dict([*(usual_racer(each, level) for each in learners), racer])
        self._form, self._about = SettingsForm(racer[1]), Static(id="about")

    def contents(self) -> ComposeResult:
        titles = (Content(learner.title) for learner in self._learners)
        options = OptionList(*titles, id="learners", compact=True)
        options.highlighted = self._learners.index(self._shown)
        yield Horizontal(options, Vertical(self._about, self._form), id="both")

    async def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list.id != "learners":
            return
        learner = self._learners[event.option_index]
        kind = " · ".join(learner.kind)
        words = (learner.title, "bold $primary"), (f"\n{kind}\n", "$secondary"), learner.summary
        self._about.update(Content.assemble(*words))
        if learner is not self._shown:
            self._drafts[self._shown], self._shown = self._form.values, learner
            await self._form.show(self._drafts[learner])

    def action_choose(self) -> None:
        if self._form.commit():
            self.close((self._shown, dict(self._form.values)))

    on_option_list_option_selected = on_input_submitted = action_choose

"""A dialog for choosing one of several learners or methods, with its settings beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from hatter_tui.experiments.entrants import Entrant
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.registry import in_use
from hatter_tui.settings import SETTINGS, Setting
from hatter_tui.ui.base.commands import QUIT, Command
from hatter_tui.ui.widgets.dialogs import Dialog
from hatter_tui.ui.widgets.form import Form, FormField
from hatter_tui.world import World

TABLES = ("tabular", "exact")  # the choices that need a state to be a row


def setting_fields(settings: Settings, world: World, plain: bool = False) -> list[FormField]:
    """A `plain` help, for beginners, does not mention schedules."""

    def field(setting: Setting) -> FormField:
        if world.is_continuous:
            setting = replace(setting, choices=tuple(c for c in setting.choices if c not in TABLES))
        told = replace(setting, kind="number") if plain and setting.kind == "rate" else setting
        return FormField(
            setting.name,
            f"{setting.name.replace('_', ' ')} {setting.symbol}",
            str(settings[setting.name]),
            f"{setting.help}: {told.expects}.",
            setting.parse,
            setting.choices,
            shown=lambda changes: in_use(setting.name, {**settings, **changes}),
        )

    return [field(SETTINGS[name]) for name in settings]


class MethodDialog(Dialog[tuple[int, list[Entrant]]]):
    """Gives which was chosen, and all of them with their settings as they were left."""

    KEYS = (
        Command("enter", "accept", lambda dialog: dialog.verb, "Accept", "Answer"),
        Command("tab,right", "app.focus_next", "settings", "Next setting", "Answer"),
        Command("escape", "close", lambda dialog: dialog.WAY_OUT, "Close", "Answer"),
        QUIT,
    )
    WAY_OUT = "cancel"
    DEFAULT_CSS = """
    MethodDialog > #dialog { width: 92; height: 22; padding: 1 1 0 1; }
    MethodDialog #both { height: 1fr; }
    MethodDialog #methods { width: 23; height: 100%; margin-right: 2; }
    MethodDialog Input, MethodDialog Select { max-width: 34; }
    MethodDialog #about { height: auto; margin-bottom: 1; }
    """

    def __init__(
        self,
        title: str,
        entrants: Sequence[Entrant],
        chosen: int,
        verb: str,
        world: World,
        plain: bool = False,
    ) -> None:
        super().__init__(title)
        self._world, self._plain = world, plain  # with no symbols or terms of art
        self.verb, self.entrants, self.chosen = verb, list(entrants), chosen
        self._opened_with = entrants[chosen].settings  # what the form's changes are changes to
        self.form = Form(setting_fields(self._opened_with, world, plain), confirms=True)
        self._about = Static(id="about")

    @property
    def settings(self) -> dict[str, Any]:
        """As they stand in the form."""
        return self._opened_with | self.form.changes

    def footnotes(self) -> ComposeResult:
        """What comes under the settings."""
        yield from ()

    def contents(self) -> ComposeResult:
        labels = (Content(each.label) for each in self.entrants)
        options = OptionList(*labels, id="methods", compact=True)
        options.highlighted = self.chosen
        yield Horizontal(options, Vertical(self._about, self.form, *self.footnotes()), id="both")

    def describe(self, standing: str = "") -> None:
        learner = self.entrants[self.chosen].learner
        kind, rule = ((), "") if self._plain else (learner.kind, learner.rule)
        self._about.update(
            Content.assemble(
                (learner.title, "bold $primary"),
                (f"  {standing}\n", "$text-muted"),
                (" · ".join(kind) + "\n" * bool(kind), "$secondary"),
                learner.summary,
                (f"\n{rule}" if rule else "", "$accent"),
            )
        )

    def on_mount(self) -> None:
        self.describe()

    async def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list.id == "methods" and event.option_index != self.chosen:
            self.keep()
            self.chosen = event.option_index
            self.describe()
            self._opened_with = self.entrants[self.chosen].settings
            await self.form.show(setting_fields(self._opened_with, self._world, self._plain))

    def on_option_list_option_selected(self) -> None:
        self.action_accept()

    def on_input_submitted(self) -> None:
        self.submitted()

    def submitted(self) -> None:
        """`enter` was pressed in a field."""
        self.action_accept()

    def action_accept(self) -> None:
        if self.keep():
            self.action_close((self.chosen, self.entrants))

    def keep(self) -> bool:
        """Take the settings from the form. False if one is wrong, which the form then says."""
        valid, entrant = self.form.commit(), self.entrants[self.chosen]
        self.entrants[self.chosen] = entrant._replace(settings=self.settings)
        return valid

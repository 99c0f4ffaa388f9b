"""Choosing from a list, and choosing a method with its settings."""

from collections.abc import Mapping
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from hatter_tui.game.training import Entrant
from hatter_tui.ui.commands import QUIT, Command
from hatter_tui.ui.screens.dialogs import Dialog
from hatter_tui.ui.widgets.settings_form import SettingsForm

_CANCEL = Command("escape", "close", "cancel", "Cancel", "Answer")


class Menu(Dialog[str]):
    """Gives the key of the choice. Those in `lacking` are greyed out, with the reason."""

    KEYS = (
        Command("enter", "", "choose", "Choose", "Answer"),
        Command("down", "", "move", "Move", "Answer", shown_as="↑↓"),
        _CANCEL,
        QUIT,
    )
    DEFAULT_CSS = "Menu > #dialog { width: 76; }"

    def __init__(self, title: str, choices: Mapping[str, str], lacking: Mapping[str, str]) -> None:
        super().__init__(title)
        self._options = [
            Option(
                Content(f" {words} ({lacking[key]})" if key in lacking else f" {words}"),
                key,
                disabled=key in lacking,
            )
            for key, words in choices.items()
        ]

    def contents(self) -> ComposeResult:
        yield OptionList(*self._options, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(event.option_id)


class Methods(Dialog[tuple[int, list[Entrant]]]):
    """Gives which method was chosen, and all of them with their settings as they were left."""

    KEYS = (
        Command("enter", "accept", lambda dialog: dialog.verb, "Accept", "Answer"),
        Command("tab,right", "app.focus_next", "settings", "Next setting", "Answer"),
        _CANCEL,
        QUIT,
    )
    DEFAULT_CSS = """
    Methods > #dialog { width: 78; height: 17; padding: 1 1 0 1; }
    Methods #both { height: 1fr; }
    Methods #methods { width: 18; height: 100%; margin-right: 2; }
    Methods #about { height: auto; margin-bottom: 1; }
    """

    def __init__(self, entrants: list[Entrant], chosen: int, verb: str) -> None:
        super().__init__("Method and settings")
        self.verb, self._entrants, self._chosen = verb, list(entrants), chosen
        self._form = SettingsForm(entrants[chosen].settings)
        self._about = Static(self._description(), id="about")

    def contents(self) -> ComposeResult:
        labels = (Content(f" {each.label}") for each in self._entrants)
        options = OptionList(*labels, id="methods", compact=True)
        options.highlighted = self._chosen
        yield Horizontal(options, Vertical(self._about, self._form), id="both")

    async def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list.id == "methods" and event.option_index != self._chosen:
            self._keep()
            self._chosen = event.option_index
            self._about.update(self._description())
            await self._form.show(self._entrants[self._chosen].settings)

    def action_accept(self) -> None:
        if self._keep():
            self.close((self._chosen, self._entrants))

    on_input_submitted = on_option_list_option_selected = action_accept

    def _keep(self) -> bool:
        valid = self._form.commit()
        settings: dict[str, Any] = dict(self._form.values)
        self._entrants[self._chosen] = self._entrants[self._chosen]._replace(settings=settings)
        return valid

    def _description(self) -> Content:
        learner = self._entrants[self._chosen].learner
        return Content.assemble(
            (f"{learner.title}\n", "bold $primary"),
            learner.summary,
            (f"\n{learner.rule}" if learner.rule else "", "$accent"),
        )

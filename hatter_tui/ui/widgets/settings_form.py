"""A form for any of the learners' settings, made from their table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Label, Select, Static

from hatter_tui.errors import HatterError
from hatter_tui.learners.registry import in_use
from hatter_tui.settings import SETTINGS, Value


class SettingsForm(VerticalScroll, can_focus=False):
    """A typed value counts on `enter`, on leaving its field, or on `commit`. `values` is valid."""

    BINDINGS = (("up", "app.focus_previous"), ("down", "app.focus_next"))  # type: ignore[assignment]
    DEFAULT_CSS = """
    SettingsForm { height: 1fr; scrollbar-size-vertical: 1; }
    SettingsForm > Horizontal { height: 1; }
    SettingsForm Label { width: 15; color: $text-muted; }
    SettingsForm > Horizontal:focus-within > Label { color: $primary; text-style: bold; }
    SettingsForm Input, SettingsForm Select { width: 1fr; max-width: 34; }
    SettingsForm > .advice { margin-top: 1; color: $text-muted; }
    SettingsForm > .wrong { color: $error; }
    """

    @dataclass
    class Changed(Message):
        name: str
        value: Value

    def __init__(self, values: Mapping[str, Any], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.values = dict(values)

    def compose(self) -> ComposeResult:
        for name, value in self.values.items():
            setting = SETTINGS[name]
            with Horizontal(name=name) as row:
                row.display = in_use(name, self.values)
                yield Label(f"{name.replace('_', ' ')} {setting.symbol}")
                if setting.kind == "choice":
                    choices = [(choice, choice) for choice in setting.choices]
                    yield Select(choices, value=value, allow_blank=False, name=name, compact=True)
                else:
                    yield Input(str(value), name=name, compact=True)
        yield Static(classes="advice")

    async def show(self, values: Mapping[str, Any]) -> None:
        self.values = dict(values)
        await self.recompose()

    def commit(self) -> bool:
        """Take what is typed in every field. False if one is wrong, which the form then says."""
        return all(self._take(str(field.name), field.value) for field in self.query(Input))

    def on_input_submitted(self, event: Input.Submitted | Input.Blurred) -> None:
        if event.input.is_attached:
            self._take(str(event.input.name), event.value)

    on_input_blurred = on_input_submitted

    def on_select_changed(self, event: Select.Changed) -> None:
        event.stop()
        if event.select.is_attached:
            self._take(str(event.select.name), event.value)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if (setting := SETTINGS.get(event.widget.name or "")) and not self.query(".wrong"):
            self._advise(f"{setting.help}: {setting.expects}.")

    def _take(self, name: str, typed: object) -> bool:
        try:
            value = SETTINGS[name].parse(typed)
        except HatterError as error:
            self._advise(str(error), wrong=True)
            return not in_use(name, self.values)
        if value != self.values.get(name, value):
            self.values[name] = value
            self.post_message(self.Changed(name, value))
            self._advise(f"{name} is now {value}.")
            for row in self.query_children(Horizontal):
                row.display = in_use(str(row.name), self.values)
        return True

    def _advise(self, words: str, wrong: bool = False) -> None:
        for advice in self.query(".advice").results(Static):
            advice.set_class(wrong, "wrong").update(Content(words))

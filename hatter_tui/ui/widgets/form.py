"""The one form: labelled fields with advice under them, alone in a dialog or as part of one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Label, Select, Static

from hatter_tui.errors import HatterError
from hatter_tui.text.printable import printable, printable_lines
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.widgets.dialogs import Dialog


class FormField(NamedTuple):
    name: str
    label: str
    text: str = ""  # what it holds at first
    help: str = ""
    read: Callable[[str], Any] = str  # from its text to its value. It may raise a `HatterError`
    choices: Sequence[str] = ()
    placeholder: str = ""
    shown: Callable[[Mapping[str, Any]], bool] = lambda changes: True


def _input_for(field: FormField) -> Input | Select[str]:
    if choices := [(Content(each), each) for each in field.choices]:
        return Select(choices, value=field.text, allow_blank=False, name=field.name, compact=True)
    return Input(field.text, field.placeholder, name=field.name, compact=True)


class Form(Vertical):
    """What is typed counts on `enter`, on leaving its field, or on `commit`."""

    BINDINGS = (("up", "app.focus_previous"), ("down", "app.focus_next"))  # type: ignore[assignment]
    DEFAULT_CSS = """
    Form #fields { height: auto; max-height: 100%; overflow-y: auto; scrollbar-size-vertical: 1; }
    Form #fields > Horizontal { height: 1; color: $text-muted; }
    /* Textual restyles a row's label only if the row has a rule for the focus too. */
    Form #fields > Horizontal:focus-within { color: $primary; }
    Form #fields > Horizontal > Label { width: 15; }
    Form #fields > Horizontal:focus-within > Label { text-style: bold; }
    Form Select > SelectOverlay { background: $primary 25%; }
    Form Input, Form Select { width: 1fr; }
    Form #advice { margin-top: 1; color: $text-muted; }
    Form #advice.wrong { color: $error; }
    """

    class Changed(Message):
        pass

    def __init__(self, fields: Sequence[FormField], *, confirms: bool = False) -> None:
        """One that `confirms` says each change in place of the field's help."""
        super().__init__()
        self._confirms = confirms
        self.fields = {field.name: field for field in fields}
        self.changes: dict[str, Any] = {}  # the value of each field that is not as it was
        self.wrong: str | None = None  # the field that the advice complains of
        self.inputs: list[Input | Select[str]] = []

    def compose(self) -> ComposeResult:
        with Vertical(id="fields"):
            for name, field in self.fields.items():
                with Horizontal(name=name) as row:
                    row.display = field.shown(self.changes)
                    yield Label(Content(field.label))
                    self.inputs.append(_input_for(field))
                    yield self.inputs[-1]
        yield Static(id="advice")

    async def show(self, fields: Sequence[FormField]) -> None:
        self.fields = {field.name: field for field in fields}
        self.changes, self.wrong, self.inputs = {}, None, []
        await self.recompose()

    def commit(self) -> bool:
        """Take what is in every field. False if one is wrong, which the form then says."""
        return all(self._take(str(each.name), str(each.value)) for each in self.inputs)

    def advise(self, words: str, wrong: bool = False) -> None:
        for advice in self.query("#advice").results(Static):
            advice.set_class(wrong, "wrong").update(Content(printable_lines(words)))

    def on_input_submitted(self, event: Input.Submitted | Input.Blurred | Select.Changed) -> None:
        if event.control in self.inputs:  # and not of fields that were shown before
            self._take(str(event.control.name), str(event.value))

    on_input_blurred = on_select_changed = on_input_submitted

    def on_descendant_focus(self) -> None:
        if self.wrong is None:
            self.advise(self._help())

    def _help(self) -> str:
        """That of the field in focus."""
        focused = (each for each in self.inputs if each.has_focus_within)
        return next((self.fields[str(each.name)].help for each in focused), "")

    def _take(self, name: str, text: str) -> bool:
        field, before = self.fields[name], self.changes
        others = {key: value for key, value in before.items() if key != name}
        try:
            self.changes = others if text == field.text else before | {name: field.read(text)}
        except HatterError as error:
            self.wrong = name
            self.advise(str(error), wrong=True)
            return not field.shown(before)
        if self.changes != before or self.wrong == name:
            self.wrong = None
            self.post_message(self.Changed())
            self.advise(f"{name} is now {text}." if self._confirms else self._help())
            for row in self.query("#fields > Horizontal"):
                row.display = self.fields[str(row.name)].shown(self.changes)
        return True


class FormDialog(Dialog[Any]):
    """Gives what `accept` makes of the changes. If that raises a `HatterError`, it stays open."""

    KEYS: ClassVar[tuple[Command, ...]] = (
        Command("enter", "submit", "ok", "Accept", "Form"),
        Command("down,tab", "app.focus_next", "field", "Next field", "Form", shown_as="↑↓"),
        Command("up,shift+tab", "app.focus_previous", "", "Previous field", "Form"),
        Command("escape", "close", "cancel", "Cancel", "Form"),
    )
    DEFAULT_CSS = """
    FormDialog > #dialog { width: 68; }
    FormDialog Form { height: auto; }
    FormDialog Form #fields { max-height: 55vh; }
    FormDialog Form #fields > Horizontal > Label { width: 16; margin-right: 1; }
    FormDialog Form #fields > Horizontal:focus-within > Label { text-style: bold reverse; }
    FormDialog Form #advice { height: 3; }
    FormDialog > #dialog > KeyLine { margin-top: 0; }
    """

    def __init__(
        self,
        title: str,
        fields: Sequence[FormField],
        accept: Callable[[dict[str, Any]], object],
        focus: str = "",
    ) -> None:
        super().__init__(printable(title))
        self.form, self._accept, self._first = Form(fields), accept, focus

    def contents(self) -> ComposeResult:
        yield self.form

    def on_mount(self) -> None:
        self._focus_on(self._first)

    def on_key(self, event: events.Key) -> None:
        """On a closed drop-down these keys do as on any field, and ← and → turn it."""
        if not isinstance(select := self.focused, Select):
            return
        if by := {"left": -1, "right": 1}.get(event.key):
            choices = self.form.fields[str(select.name)].choices
            select.value = choices[(choices.index(select.value) + by) % len(choices)]
        keys = {"up": self.focus_previous, "down": self.focus_next, "enter": self.action_submit}
        if event.key in keys:
            event.stop().prevent_default()
            cast(Callable[[], object], keys[event.key])()

    def action_submit(self) -> None:
        if not self.form.commit():
            self._focus_on(self.form.wrong)
        elif self.is_active:
            try:
                self.action_close(self._accept(dict(self.form.changes)))
            except HatterError as error:
                self.form.advise(str(error), wrong=True)

    on_input_submitted = action_submit

    def _focus_on(self, name: str | None) -> None:
        inputs = self.form.inputs
        self.set_focus(next((each for each in inputs if each.name == name), inputs[0]))


class Ask(FormDialog):
    """One line of text. Gives what `read` makes of it."""

    KEYS = FormDialog.KEYS[0], FormDialog.KEYS[-1]
    DEFAULT_CSS = """
    Ask > #dialog { width: 64; }
    Ask Form #fields > Horizontal > Label { display: none; }
    Ask Form #advice { height: auto; margin: 0 0 1 0; }
    """

    def __init__(self, title: str, text: str = "", read: Callable[[str], Any] = str) -> None:
        fields = [FormField("text", "", text)]
        super().__init__(title, fields, lambda changes: read(changes.get("text", text).strip()))


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    """A `read` for `Ask`."""

    def read(text: str) -> int:
        digits = text.translate(dict.fromkeys(map(ord, ", _")))
        if not (digits.isdecimal() and len(digits) < 20 and lowest <= int(digits) <= highest):
            raise HatterError(f"Type a whole number from {lowest:,} to {highest:,}.")
        return int(digits)

    return read

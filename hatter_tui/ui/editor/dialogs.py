"""The editor's two kinds of window: a form made from the schema, and a question."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label, Static

from hatter_tui.errors import HatterError
from hatter_tui.levels.editing.tables import as_typed, read_typed
from hatter_tui.levels.printing import printable
from hatter_tui.levels.schema import Field
from hatter_tui.ui.commands import Command
from hatter_tui.ui.screens.dialogs import Dialog
from hatter_tui.ui.text import Line, clip
from hatter_tui.ui.widgets.key_line import Hint, KeyLine
from hatter_tui.ui.widgets.painted import Painted


class Slot(NamedTuple):
    name: str
    field: Field
    value: Any = None
    choices: Sequence[Any] = ()
    label: str = ""
    blank: str = ""  # what leaving it empty means, where the schema has no default


class _Chooser(Painted, can_focus=True):
    BINDINGS = (("left", "turn(-1)"), ("right,space", "turn(1)"))  # type: ignore[assignment]

    def __init__(self, slot: Slot) -> None:
        super().__init__()
        self.picked = slot.field.default if slot.value is None else slot.value
        self._choices = [*slot.choices, *[self.picked] * (self.picked not in slot.choices)]
        self._blank = slot.blank

    def paint(self, width: int, height: int) -> list[Line]:
        words = clip(as_typed(self.picked) or self._blank, width - 4)
        return [[("◂ ", "honey"), (words, "text"), (" ▸", "honey")]]

    def action_turn(self, by: int) -> None:
        self.picked = self._choices[(self._choices.index(self.picked) + by) % len(self._choices)]
        self.repaint()

    def on_click(self) -> None:
        self.action_turn(1)


class Form(Dialog[bool]):
    """`accept` gets the values that were changed, with None for those back at their default.

    If it raises a `HatterError`, the form shows it and stays open.
    """

    KEYS = (
        Command("enter", "submit", "ok", "Accept", "Form"),
        Command("down,tab", "app.focus_next", "field", "Next field", "Form", shown_as="↑↓"),
        Command("up,shift+tab", "app.focus_previous", "", "Previous field", "Form"),
        Command("escape", "close", "cancel", "Cancel", "Form"),
    )
    DEFAULT_CSS = """
    Form > #dialog { width: 68; }
    Form VerticalScroll { height: auto; max-height: 55vh; scrollbar-size-vertical: 1; }
    Form Horizontal { height: 1; }
    Form Label { width: 16; color: $text-muted; }
    Form Label.chosen { color: $primary; text-style: bold reverse; }
    Form Input, Form _Chooser { width: 1fr; margin-left: 1; }
    Form #advice { height: 3; margin-top: 1; color: $text-muted; }
    Form #advice.wrong { color: $error; text-style: bold; }
    Form > #dialog > KeyLine { margin-top: 0; }
    """

    def __init__(
        self,
        title: str,
        slots: Sequence[Slot],
        accept: Callable[[dict[str, Any]], object],
        focus: str = "",
    ) -> None:
        super().__init__(printable(title))
        self.slots, self._accept = slots, accept
        self._fields = [_Chooser(slot) if slot.choices else _input(slot) for slot in slots]
        self._advice = Static(id="advice")
        self._first = next((at for at, slot in enumerate(slots) if slot.name == focus), 0)
        self._refused: object = None

    def contents(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for slot, field in zip(self.slots, self._fields, strict=True):
                yield Horizontal(Label(_label(slot)), field)
        yield self._advice

    def on_mount(self) -> None:
        self.set_focus(self._fields[self._first])

    def on_key(self, event: events.Key) -> None:
        if event.key in ("up", "down"):  # before the list takes them to scroll
            event.stop().prevent_default()
            (self.focus_previous if event.key == "up" else self.focus_next)()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for slot, field, label in zip(self.slots, self._fields, self.query(Label), strict=True):
            label.set_class(field is event.widget, "chosen")
            if field is event.widget and field is not self._refused:
                self._advise(slot.field.help + " Change it with ← and →." * bool(slot.choices))
        self._refused = None

    def action_submit(self) -> None:
        if not self.is_active:
            return
        try:
            self._accept(self._changes())
        except HatterError as error:
            self._advise(str(error), wrong=True)
        else:
            self.close(True)

    on_input_submitted = action_submit

    def _changes(self) -> dict[str, Any]:
        changes = {}
        for slot, field in zip(self.slots, self._fields, strict=True):
            default = slot.field.default
            if isinstance(field, _Chooser):
                if field.picked != (default if slot.value is None else slot.value):
                    changes[slot.name] = None if field.picked == default else field.picked
            elif field.value != as_typed(slot.value):
                try:
                    changes[slot.name] = read_typed(_label(slot), slot.field.kind, field.value)
                except HatterError:
                    self._refused = field.focus()
                    raise
        return changes

    def _advise(self, words: str, wrong: bool = False) -> None:
        self._advice.set_class(wrong, "wrong").update(Content(printable(words)))


def _label(slot: Slot) -> str:
    return slot.label or slot.name.replace("_", " ")


def _input(slot: Slot) -> Input:
    blank = slot.blank or as_typed(slot.field.default)
    return Input(as_typed(slot.value), placeholder=blank, compact=True)


class Question(Dialog[str]):
    """Gives the key of the answer, or None for `esc`. No answer is given by `enter` alone."""

    KEYS = ()
    DEFAULT_CSS = "Question > #dialog { width: 68; }"

    def __init__(self, title: str, words: str, answers: dict[str, str], way_out: str) -> None:
        super().__init__(title)
        self._words, self._answers, self._way_out = words, answers, way_out

    def contents(self) -> ComposeResult:
        yield Static(Content(self._words))

    def update_keys(self) -> None:
        hints = [Hint(key, label, key) for key, label in self._answers.items()]
        self.query_one(KeyLine).show([*hints, Hint("esc", self._way_out, "escape")])

    def on_key(self, event: events.Key) -> None:
        if event.key == "escape" or event.key.lower() in self._answers:
            event.stop()
            self.close(None if event.key == "escape" else event.key.lower())

"""Small windows over a screen: the base of them all, a question, and a menu."""

from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from hatter_tui.threads import do_nothing
from hatter_tui.ui.base.commands import QUIT, Command
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.screen import CommandScreen

T = TypeVar("T")
Answer: TypeAlias = tuple[str, Callable[[], object]]


class Dialog(CommandScreen[T], ModalScreen[T]):
    """Define `contents`. They are framed and titled, with the key line under them."""

    AUTO_FOCUS = "*"
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 60%; }
    Dialog > #dialog {
        width: 64; max-width: 100%; height: auto; max-height: 100%; padding: 1 2 0 2;
        background: $background; border: round $primary;
        border-title-color: $primary; border-title-style: bold;
    }
    Dialog KeyLine { margin-top: 1; }
    Dialog .wrong { color: $error; }
    """

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title = Content(self._title)
            yield from self.contents()
            yield KeyLine()


class Question(Dialog[None]):
    """Each answer has a key, a label and an effect. None has `enter`, which may have asked."""

    KEYS = (QUIT,)
    DEFAULT_CSS = "Question > #dialog { width: 68; }"

    def __init__(self, title: str, words: str, way_out: str, **answers: Answer) -> None:
        super().__init__(title)
        self._words, self._answers = words, {**answers, "escape": (way_out, do_nothing)}

    def contents(self) -> ComposeResult:
        yield Static(Content(self._words))

    def commands(self) -> list[Command]:
        return [Command(key, "", label, label, "") for key, (label, _) in self._answers.items()]

    def on_key(self, event: events.Key) -> None:
        if (answer := self._answers.get(event.key.lower())) and self.is_active:
            event.stop()
            self.dismiss()
            self.app.screen.call_next(answer[1])


class Menu(Dialog[str]):
    """Gives the key of the choice. Those in `lacking` are greyed out, with the reason."""

    KEYS = (
        Command("enter", "", "choose", "Choose", "Answer"),
        Command("down", "", "move", "Move", "Answer", shown_as="↑↓"),
        Command("escape", "close", "cancel", "Cancel", "Answer"),
        QUIT,
    )
    DEFAULT_CSS = "Menu > #dialog { width: 76; }"

    def __init__(
        self, title: str, choices: Mapping[str, str], lacking: Mapping[str, str], first: str = ""
    ) -> None:
        super().__init__(title)
        self._first = list(choices).index(first) if first else None
        self._options = [
            Option(
                Content(f" {words} ({lacking[key]})" if key in lacking else f" {words}"),
                key,
                disabled=key in lacking,
            )
            for key, words in choices.items()
        ]

    def contents(self) -> ComposeResult:
        options = OptionList(*self._options, compact=True)
        if self._first:
            options.highlighted = self._first
        yield options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_close(event.option_id)

"""The help window: what the panels in view show, every key by group, and the glossary's words."""

from collections.abc import Iterable, Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.geometry import Size

from hatter_tui.text.glossary import WORDS, explanation, glossary
from hatter_tui.text.lines import Line, beside, right, wrapped
from hatter_tui.ui.base.commands import QUIT, Command
from hatter_tui.ui.base.painted import Painted
from hatter_tui.ui.widgets.dialogs import Dialog

KEY, COLUMN = 9, 54  # columns
_ORDER = {"Play": -3, "Levels": -3, "More": -2, "Saves": -1, "App": 1}  # others come between


class _Text(Painted):
    def __init__(self, about: str, commands: Sequence[Command], topics: Sequence[str]) -> None:
        super().__init__()
        self._about, self._commands, self._topics = about, commands, topics

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.paint(width, 0))

    def paint(self, width: int, height: int) -> list[Line]:
        two = width >= 70
        column = width // 2 if two else width
        groups: dict[str, list[Line]] = {}
        for command in self._commands:
            group = groups.setdefault(
                command.group, [[(" " * (KEY + 1) + command.group, "mint bold")]]
            )
            for y, line in enumerate(wrapped(command.help, "text", column - KEY - 2)):
                group.append(
                    [(right("" if y else command.key or ":", KEY) + " ", "honey bold"), *line]
                )
        sides: tuple[list[Line], list[Line]] = [], []
        for name in sorted(groups, key=lambda name: _ORDER.get(name, 0)):
            sides[two and len(sides[1]) < len(sides[0])].extend([*groups[name], []])
        about = [*wrapped(self._about, "muted", width), []] if self._about else []
        panels = [*_explained(self._topics, width), []] if self._topics else []
        words = [[(WORDS, "mint bold")], *_explained(glossary()[WORDS], width)]
        return about + panels + beside(sides[0], column, sides[1]) + words


def _explained(terms: Iterable[str], width: int) -> list[Line]:
    lines: list[Line] = []
    for term in terms:
        [[(first, _)], *rest] = wrapped(f"{term}: {explanation(term)}", "text", width)
        lines += [[(first[: len(term) + 1], "lilac bold"), (first[len(term) + 1 :], "text")], *rest]
    return lines


class Help(Dialog[None]):
    KEYS = (
        Command("escape,question_mark,enter", "close", "close", "Close the help", "App"),
        Command("down", "", "scroll to every key, and the words", "Scroll", "App", shown_as="↑↓"),
        QUIT,
    )
    DEFAULT_CSS = f"""
    Help > #dialog {{ width: {2 * COLUMN + 8}; padding: 0 1; }}
    Help VerticalScroll {{ height: auto; scrollbar-size-vertical: 1; }}
    Help _Text {{ height: auto; }}
    """

    def __init__(self, about: str, commands: Sequence[Command], topics: Sequence[str] = ()) -> None:
        super().__init__("Help")
        self._text = _Text(about, commands, topics)

    def on_resize(self) -> None:
        self.query_one(VerticalScroll).styles.max_height = max(1, self.app.size.height - 4)

    def contents(self) -> ComposeResult:
        yield VerticalScroll(self._text)

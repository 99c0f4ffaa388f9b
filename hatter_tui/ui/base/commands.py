"""Commands: each is one line of a table, from which keys, key line, help and palette all come."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from textual.keys import key_to_character

_KEY_NAMES = {"escape": "esc", "pageup": "PgUp", "pagedown": "PgDn"}

ARROW_KEYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
ARROW_KEY_LIST = ",".join(ARROW_KEYS)  # as a `Command` lists them
DIGIT_KEY_LIST = ",".join("123456789")


def character_of(key: str) -> str:
    """What a key types, if anything that shows."""
    character = {"plus": "+", "minus": "-", "slash": "/"}.get(key) or key_to_character(key) or ""
    return character.strip() if character.isprintable() else ""


class Command(NamedTuple):
    keys: str  # Textual's names, with commas between. With none, it is in the palette only
    # `run(1)` is the screen's `action_run`, and `board.zoom(1)` a method of one of its parts.
    # `{key}` stands for the key pressed, and keeps the command out of the palette.
    action: str
    label: str | Callable[[Any], str]  # on the key line, unless empty. A function gets the screen
    help: str
    group: str
    when: Callable[[Any], object] = lambda screen: True
    shown_as: str | Callable[[Any], str] = ""  # in place of the first key's name

    @property
    def key(self) -> str:
        first = self.keys.partition(",")[0]
        character = character_of(first)
        shown_as = self.shown_as if isinstance(self.shown_as, str) else ""
        return shown_as or _KEY_NAMES.get(first) or character or first

    def on(self, screen: object) -> "Command":
        """With its words as they are on this screen, just now."""
        label, shown_as = (w(screen) if callable(w) else w for w in (self.label, self.shown_as))
        return self._replace(label=label, shown_as=shown_as)


HELP = Command("question_mark", "help", "help", "Help: the panels, the keys and the words", "App")
BACK = Command("escape", "close", "back", "Back", "App")
QUIT = Command("q", "app.quit", "quit", "Quit", "App")
EVERYWHERE = (
    Command("t", "app.toggle_theme", "", "Theme: light day or dark night", "App"),
    Command("X", "export", "", "Export a picture of what is drawn, for a slide", "App"),
    Command("colon,ctrl+p", "app.command_palette", "", "Search the commands", "App"),
    HELP,
    QUIT,
)


def faster_and_slower(method: str, label: Any, group: str) -> tuple[Command, ...]:
    return plus_and_minus(method, label, "Faster, up to turbo", "Slower", group)


def plus_and_minus(
    method: str, label: Any, more: str, less: str, group: str
) -> tuple[Command, ...]:
    return (
        Command("plus,equals_sign", f"{method}(1)", label, more, group, shown_as="+/-"),
        Command("minus", f"{method}(-1)", "", less, group),
    )


def more_and_fewer(
    method: str, label: Any, more: str, fewer: str, group: str
) -> tuple[Command, ...]:
    return (
        Command("greater_than_sign", f"{method}(1)", label, more, group, shown_as="</>"),
        Command("less_than_sign", f"{method}(-1)", "", fewer, group),
    )


def only_when(test: Callable[[Any], object], commands: Iterable[Command]) -> list[Command]:
    """The same commands, which apply only while the screen passes the test too."""

    def both(own: Callable[[Any], object], screen: Any) -> object:
        return test(screen) and own(screen)

    return [each._replace(when=partial(both, each.when)) for each in commands]

"""What a kind of world supplies to the editor, and forms made from the level schema."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

from textual.geometry import Size

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.levels.editing.model import EditorModel
from hatter_tui.levels.format.diagnostics import Problem
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.schema import COMMON, Field, Table
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import as_typed, read_typed, table_at, update
from hatter_tui.levels.format.value_types import FLAG, ValueType
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.registry import LEVEL
from hatter_tui.text.lines import Line, Span
from hatter_tui.text.printable import printable
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.ui.widgets.form import FormDialog, FormField
from hatter_tui.ui.widgets.listing import Rows


class Rule(NamedTuple):
    """A line of the editor's list of rules."""

    label: str
    value: str
    key: Key
    open_form: Callable[[], object]


class KindEditor:
    """As it stands here, it serves a level that is edited as text, or one of no clear kind."""

    # Three groups, the most useful first. Their actions are methods of the screen's `tool`.
    KEYS: ClassVar[Sequence[Sequence[Command]]] = (), (), ()
    LEVEL_KEYS: ClassVar[tuple[str, ...]] = (
        "name",
        "description",
        "aim",
        "hint",
        "gamma",
        "max_steps",
    )
    LIST_TITLES, RULES_HINT, ABOUT = ("", ""), "l level", ""
    NARROW_SIDE = 26  # columns for the lists, in a small window

    def __init__(self, screen: CommandScreen[Any], model: EditorModel) -> None:
        self.screen, self.model = screen, model
        self.pen: object = None  # while moving the cursor goes on editing: the stroke that it makes

    @staticmethod
    def can_edit(source: Source) -> bool:
        """It may raise a `HatterError`."""
        return False

    @property
    def source(self) -> Source:
        return self.model.source

    def settle(self) -> None:
        """Keep the cursor, and whatever is chosen, on things that exist."""

    def scene(self, size: Size, with_cursor: bool) -> tuple[str, Scene | None]:
        """The board, and words for its title. It may be of an earlier text."""
        found, solved = self.model.current, self.model.solved
        if solved and solved.level and solved.solution and solved is self.model.analysis:
            return "best policy", Scene(solved.level, None, Figures.exact(solved.solution).at)
        return "", Scene(found.level) if found and found.level else None

    def rows(self) -> Rows:
        """The list at the side."""
        return Rows(0, None, lambda row, width: [])

    def choose_row(self, row: int, twice: bool) -> None:
        pass

    def status(self) -> tuple[Line, Line]:
        """Both ends of the line under the title."""
        return [], []

    def advice(self) -> str:
        return ""

    def rules(self) -> list[Rule]:
        field = COMMON["gamma"]
        gamma = as_typed(table_at(self.source, ()).get("gamma", field.default))
        return [Rule(field.label, gamma, ("gamma",), partial(self.level_form, "gamma"))]

    def click(self, scene: Scene, spot: Spot, dragged: bool, button: int) -> None:
        pass

    def takes(self, character: str) -> bool:
        """Whether typing it calls `type`, in place of any command."""
        return False

    def type(self, character: str) -> None:
        pass

    def go_to(self, problem: Problem) -> bool:
        """False if it can only be shown in the text."""
        return False

    def update(self, table: Key, changes: Mapping[str, Any]) -> None:
        self.model.change(update(self.source, table, changes))

    def edit(self, edit: Callable[..., Source], *given: Any, stroke: object = None) -> bool:
        try:
            self.model.change(edit(self.source, *given), stroke)
        except HatterError as error:
            self.screen.report(error)
            return False
        return True

    def open_form(
        self,
        title: str,
        fields: Sequence[FormField],
        accept: Callable[[Any], None],
        focus: str = "",
    ) -> None:
        self.pen = None
        if self.screen.is_active:
            self.screen.ask(FormDialog(title, fields, accept, focus))

    def level_form(self, focus: str = "") -> None:
        fields = schema_fields(LEVEL, self.LEVEL_KEYS, table_at(self.source, ()))
        self.open_form("The level", fields, partial(self.update, ()), focus)


def schema_fields(table: Table, names: Iterable[str], given: Mapping[str, Any]) -> list[FormField]:
    """A key that the table lacks comes first, so that a misspelling can be cleared."""
    stray = ValueType("empty, since there is no such key", {}, lambda _: None)
    fields = []
    for name in (name for name in given if name not in table):
        advice = f"There is no such key.{did_you_mean(name[:50], table)} Empty this to remove it."
        field = schema_field(name, Field(stray, advice, blank="removed"), given[name])
        fields.append(field._replace(label=printable(f"✗ {name}")))
    known = (schema_field(name, table[name], given.get(name)) for name in dict.fromkeys(names))
    return [*fields, *known]


def schema_field(name: str, field: Field, value: Any, choices: Sequence[Any] = ()) -> FormField:
    """Its value is None where it is left empty, or put back to its default."""
    label, default = field.label or name.replace("_", " "), field.default
    if field.kind is FLAG:
        choices, default = (False, True), bool(default)
    blank = field.blank if default is None else as_typed(default)
    if not (choices := choices or field.kind.schema.get("enum", ())):
        read = partial(read_typed, label, field.kind)
        return FormField(name, label, as_typed(value), field.help, read, placeholder=blank)
    chosen = default if value is None else value
    values = {
        as_typed(each) or blank: None if each == default else each for each in (*choices, chosen)
    }
    about = f"{field.help} Change it with ← and →."
    return FormField(name, label, as_typed(chosen) or blank, about, values.get, list(values))


def problem_mark(problems: Sequence[Problem], key: Key) -> Span:
    warnings = [each.warning for each in problems if each.key[: len(key)] == key]
    if not warnings:
        return " ", ""
    return ("!", "honey bold") if all(warnings) else ("✗", "rose bold")

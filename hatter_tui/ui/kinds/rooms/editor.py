"""Editing rooms: an outline of rooms, machines and cards, and a form for each."""

from collections.abc import Container
from functools import partial
from typing import Any

from textual.geometry import Size

from hatter_tui.levels.format.diagnostics import Problem
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.schema import Field
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import as_typed, contents, table_at, update
from hatter_tui.levels.format.toml_edits import value_at
from hatter_tui.levels.format.value_types import LINE
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.rooms import edits
from hatter_tui.levels.rooms.edits import IS_CARD, IS_MACHINE, IS_ROOM, ROOMS, outline
from hatter_tui.levels.rooms.layout import RoomsLayout
from hatter_tui.levels.rooms.schema import CARD, ROOM_TABLE
from hatter_tui.text.lines import Line, left, spread
from hatter_tui.text.printable import printable
from hatter_tui.ui.base.commands import ARROW_KEYS, Command
from hatter_tui.ui.kinds.editor import KindEditor, Rule, problem_mark, schema_field, schema_fields
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.ui.widgets.listing import CHOSEN, Rows

# ruff: noqa: E501 (a command is one line)
_SHORT_NAME = Field(LINE, "Its name in the file and in tables. Whatever leads here follows.")
_MACHINE_NAME = Field(LINE, "What the machine is called. It is an action of this room.")


class RoomsEditor(KindEditor):
    # fmt: off
    KEYS = (
        (
            Command("up,down", "tool.arrow({key})", "choose", "Choose a room, machine or card", "Rooms", shown_as="↑↓"),
            Command("left,right,pageup,pagedown", "tool.next_room({key})", "", "Previous or next room", "Rooms", shown_as="←→"),
            Command("enter,e", "tool.item_form", "change", "Change or rename what is chosen", "Rooms"),
            Command("c", "tool.card_form", "new card", "Add a card to this machine", "Rooms", lambda s: len(s.tool.item) > IS_ROOM),
            Command("m", "tool.machine_form", "new machine", "Add a machine to this room", "Rooms"),
            Command("r", "tool.room_form", "new room", "Add a room", "Rooms"),
            Command("x,delete,backspace", "tool.remove", "remove", "Remove what is chosen", "Rooms"),
        ),
        (),
        (),
    )
    # fmt: on
    LEVEL_KEYS = (*KindEditor.LEVEL_KEYS, "start")
    LIST_TITLES, NARROW_SIDE = ("Rooms, machines, cards", ""), 30

    item: Key = ()  # the chosen room, machine or card

    @staticmethod
    def can_edit(source: Source) -> bool:
        return bool(outline(source))

    def settle(self) -> None:
        keys = outline(self.source)
        while self.item not in keys:
            self.item = self.item[:-1] or keys[0]

    def scene(self, size: Size, with_cursor: bool) -> tuple[str, Scene | None]:
        solved, item, cursor = self.model.solved, self.item, None
        layout = solved.level.layout if solved and solved.level else None
        if not (solved and solved.level and solved.solution and isinstance(layout, RoomsLayout)):
            return "no policy yet", None
        world = solved.level.world
        if item[1] in world.state_names and with_cursor:
            machines = world.action_names[room := world.state_names.index(item[1])]
            chosen = len(item) >= IS_MACHINE and item[3] in machines
            cursor = room, machines.index(item[3]) if chosen else 0
        figures = Figures.exact(solved.solution).at
        scene = Scene(solved.level, int(world.starts[0]), figures, cursor=cursor, face_up=True)
        return "" if solved is self.model.analysis else "as before the mistake", scene

    def rows(self) -> Rows:
        keys, problems = outline(self.source), self.model.problems
        known = set(keys) if problems else set()

        def line(row: int, width: int) -> Line:
            key, words = keys[row], self._words(keys[row])
            if key == self.item:
                words = [(left("".join(text for text, _ in words), width - 3), CHOSEN)]
            words = spread(
                [("▸" if key == self.item else " ", "honey bold"), *words], [], width - 2
            )
            own = [each for each in problems if _item_of(each, known) == key]
            return spread(words, [problem_mark(own, key)], width)

        return Rows(len(keys), keys.index(self.item), line)

    def _words(self, key: Key) -> Line:
        name, table = printable(str(key[-1])), table_at(self.source, key)
        if len(key) == IS_ROOM:
            return [(name, "mint bold"), (f"  {as_typed(table.get('name'))}", "muted")]
        return [(f"  {name}", "text bold")] if len(key) == IS_MACHINE else _card(table)

    def choose_row(self, row: int, twice: bool) -> None:
        self.item = outline(self.source)[row]
        if twice:
            self.item_form()

    def status(self) -> tuple[Line, Line]:
        return [(" Each machine is a stack of cards, and a pull draws one at random.", "text")], []

    def advice(self) -> str:
        return "Choose a line with ↑↓, and press enter to change it. The green machines are best."

    def rules(self) -> list[Rule]:
        top = {"start": outline(self.source)[0][1], "max_steps": "default"} | table_at(
            self.source, ()
        )
        return super().rules() + [
            Rule(
                name.replace("_", " "), as_typed(top[name]), (name,), partial(self.level_form, name)
            )
            for name in ("start", "max_steps")
        ]

    def click(self, scene: Scene, spot: Spot, dragged: bool, button: int) -> None:
        world, (room, machine) = scene.level.world, spot
        key = (*ROOMS, world.state_names[room], "machines", world.action_names[room][machine])
        self.item = key if key in outline(self.source) else self.item

    def go_to(self, problem: Problem) -> bool:
        item = _item_of(problem, outline(self.source))
        self.item = item or self.item
        return item is not None

    def arrow(self, key: str) -> None:
        keys = outline(self.source)
        self.item = keys[min(max(keys.index(self.item) + ARROW_KEYS[key][0], 0), len(keys) - 1)]

    def next_room(self, key: str) -> None:
        keys = [each for each in outline(self.source) if len(each) == IS_ROOM]
        at = keys.index(self.item[:IS_ROOM]) + (-1 if key in ("left", "pageup") else 1)
        self.item = keys[at % len(keys)]

    def remove(self) -> None:
        if self.edit(edits.remove, self.item):
            self.screen.notify("Removed. u undoes it.", timeout=4)

    def item_form(self) -> None:
        forms = {IS_ROOM: self.room_form, IS_MACHINE: self.machine_form, IS_CARD: self.card_form}
        forms[len(self.item)](self.item)

    def room_form(self, old: Key = ()) -> None:
        was, names = old[-1] if old else None, [name for name in ROOM_TABLE if name != "machines"]
        fields = schema_fields(ROOM_TABLE, names, table_at(self.source, old) if old else {})

        def accept(changes: dict[str, Any]) -> None:
            name = changes.pop("short_name", was) or ""
            if old:
                self.model.change(edits.rename(update(self.source, old, changes), old, name))
            else:
                self.model.change(edits.add_room(self.source, name, changes))
            self.item = (*ROOMS, name)

        fields.insert(0, schema_field("short_name", _SHORT_NAME, was))
        self.open_form(f"Room {was}" if old else "New room", fields, accept)

    def machine_form(self, old: Key = ()) -> None:
        room, was = self.item[:IS_ROOM], old[-1] if old else None

        def accept(changes: dict[str, Any]) -> None:
            name, edit = changes.get("name", was) or "", edits.rename if old else edits.add_machine
            self.model.change(edit(self.source, old or room, name))
            self.item = (*room, "machines", name, *([] if old else [0]))

        title = f"{'Machine' if old else 'New machine'} in {room[-1]}"
        self.open_form(title, [schema_field("name", _MACHINE_NAME, was)], accept)

    def card_form(self, old: Key = ()) -> None:
        machine, given = self.item[:IS_MACHINE], table_at(self.source, old) if old else {}
        to = schema_field("to", CARD["to"], given.get("to"), [None, *table_at(self.source, ROOMS)])
        fields = schema_fields(CARD, ("reward", "to", "cards", *CARD), given)

        def accept(changes: dict[str, Any]) -> None:
            if old:
                self.update(old, changes)
            else:
                self.model.change(edits.add_card(self.source, machine, changes))
                self.item = (*machine, len(value_at(contents(self.source), machine)) - 1)

        title = f"{'Card' if old else 'New card'} of {machine[-1]}"
        self.open_form(title, [to if each.name == "to" else each for each in fields], accept)


def _item_of(problem: Problem, keys: Container[Key]) -> Key | None:
    """The room, machine or card that a problem is about."""
    lengths = IS_CARD, IS_MACHINE, IS_ROOM
    return next((problem.key[:n] for n in lengths if problem.key[:n] in keys), None)


def _card(card: dict[str, Any]) -> Line:
    count = f"p {as_typed(card['p'])}" if "p" in card else f"{as_typed(card.get('cards', 1))}×"
    pays = as_typed(card.get("reward", 0)) + (
        f"±{as_typed(card['spread'])}" if card.get("spread") else ""
    )
    then = "ends" if card.get("ends") else f"→ {as_typed(card['to'])}" if "to" in card else "stays"
    return [(f"    {count} ", "muted"), (f"pays {pays} ", "honey"), (then, "text")]

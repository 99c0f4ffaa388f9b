"""Draws rooms and their machines. Where space is short, a room is one line."""

from collections.abc import Iterator

import numpy as np
from rich.cells import cell_len, set_cell_size
from textual.geometry import Region

from hatter_tui.levels.layout import Spot
from hatter_tui.levels.rooms.layout import rooms_of
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import Line, Span, centre, clip, follow, left, right, wrapped
from hatter_tui.text.numbers import figure, signed
from hatter_tui.text.tables import styled
from hatter_tui.ui.base.colors import span_of, steps_of
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.rooms.cards import card_texts, destination, stack_of
from hatter_tui.ui.kinds.rooms.floor_plan import ONE_LINE_WIDTH, FloorPlan, as_lines, as_machines
from hatter_tui.ui.kinds.rooms.machines import Machine, cabinet_height, machine
from hatter_tui.ui.kinds.scene import HAT, Figures, Scene

SHORT_NAME = 10  # columns, below which a room goes by its name in tables
ROOM_FOR_CARDS = 14  # columns, above which a machine lists its cards
ENOUGH_CARDS = 3  # seen at a machine, below which what it does is marked as a guess
_COLORS = ("rose", "mint", "lilac", "tea")
_COMPASS = ("↖↑↗", "←↺→", "↙↓↘")


class RoomsPainter(Painter):
    def __init__(self) -> None:
        self._top = 0
        self._focus: object = None
        self._plan = FloorPlan(1, 1, 1, 0)
        self._targets: list[tuple[Region, Spot]] = []
        self._longest_name = 0  # of the rooms in view

    def pan(self, down: int, across: int) -> None:
        self._top += down

    def spot_at(self, x: int, y: int) -> Spot | None:
        return next((spot for region, spot in self._targets if region.contains(x, y)), None)

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        rooms = scene.level.world.n_states
        full = as_machines(rooms, scene.level.world.width, width, height, whole)
        if full is None or (whole and full.total_height(rooms) > height) != bool(zoom % 2):
            full = as_lines(rooms, width, height)
        plan = self._plan = full
        total = plan.total_height(rooms)
        self._aim(scene, height, total)
        x = (width - plan.columns * (plan.width + plan.gap) + plan.gap) // 2
        y = max(0, (height - total) // 2) - self._top
        first, last = self._top // plan.height, (self._top + height - 1) // plan.height
        shown = np.arange(first * plan.columns, min(rooms, (last + 1) * plan.columns))
        found = scene.figures(shown) if scene.figures else Figures()
        values = np.full(len(shown), np.nan) if found.values is None else found.values
        heat = steps_of(values, scene.span or span_of(values)).tolist()
        canvas, self._targets = Canvas(width, height), []
        names = map(scene.level.state_label, shown.tolist())
        self._longest_name = max(map(cell_len, names), default=0)
        draw = self._room if plan.per_row else self._line
        for at, room in enumerate(shown.tolist()):
            row, column = divmod(room, plan.columns)
            box = Region(x + column * (plan.width + plan.gap), y + row * plan.height, *plan[1:3])
            chip = None
            if heat[at] >= 0:
                text = figure(values[at], 6, 1 if scene.digits is None else scene.digits)
                word = "worth" if plan.width >= ONE_LINE_WIDTH else "V"
                text = f"{word} {text}" if scene.ramp == "value" else text
                chip = f" {text} ", f"auto/{scene.ramp}{heat[at]} bold"
            draw(canvas, scene, room, box, found.at(np.array([at])), chip)
        return canvas.lines()

    def _aim(self, scene: Scene, height: int, total: int) -> None:
        plan, aim = self._plan, None
        focus = scene.cursor or (None if scene.player is None else (scene.player, 0))
        if plan.per_row and plan.height <= height < total:
            self._aim_by_rooms(focus, height // plan.height, total // plan.height)
            return
        if focus and (focus, plan) != self._focus:
            aim = focus[0] // plan.columns * plan.height
            aim += 2 + focus[1] // plan.per_row * plan.slot[1] if plan.per_row else 0
        self._top, self._focus = follow(self._top, aim, height, total), (focus, plan)

    def _aim_by_rooms(self, focus: Spot | None, shown: int, rows: int) -> None:
        """Whole rows of rooms, so that the one in focus shows its name and all its machines."""
        plan = self._plan
        aim = focus[0] // plan.columns if focus and (focus, plan) != self._focus else None
        first = follow(self._top // plan.height, aim, shown, rows) * plan.height
        self._top = (
            first if aim is not None else max(0, min(self._top, (rows - shown) * plan.height))
        )
        self._focus = focus, plan

    def _room(
        self, canvas: Canvas, scene: Scene, room: int, box: Region, own: Figures, chip: Span | None
    ) -> None:
        plan, here = self._plan, scene.player == room
        canvas.frame(*box, "honey bold" if here else "line", "╔═╗║╚╝" if here else "╭─╮│╰╯")
        name, spare = scene.level.state_label(room), box.width - (9 if here else 6)
        hat = f" {HAT}" * here
        if spare < SHORT_NAME:  # the frame says who is here
            hat, spare = "", box.width - 6
            name = name if cell_len(name) <= spare else scene.level.world.state_names[room]
        name = clip(name, spare)
        title = f"{hat} {name} ", "coal/spot bold" if here else "text"
        canvas.put(box.x + 2, box.y, *title)
        count, (wide, high) = int(scene.level.world.n_actions[room]), plan.slot
        x = box.x + (box.width - wide * min(count, plan.per_row)) // 2
        for action in range(count):
            tier, place = divmod(action, plan.per_row)
            slot = Region(x + place * wide, box.y + 1 + tier * high, wide, high)
            if slot.bottom > 0 and slot.y < canvas.height:
                canvas.paste(
                    slot.x, slot.y, machine(wide, high, self._machine(scene, room, action, own))
                )
                self._targets.append((slot, (room, action)))
                if _is_best(own, action) and (to := _leads_to(scene, room, action)) is not None:
                    self._door(canvas, scene, (room, to), box, slot)
        if chip:  # at the foot, if any name needs the top, or two rooms' chips would touch
            fits = self._longest_name + len(chip[0]) <= box.width - 9
            y = box.y if fits else box.bottom - 1
            canvas.put(box.right - 2 - len(chip[0]), y, *chip)
        if scene.seen is None and not (scene.figures or scene.face_up):
            self._describe(canvas, scene, room, box, box.y + 1 + tier * high + cabinet_height(high))

    def _describe(self, canvas: Canvas, scene: Scene, room: int, box: Region, top: int) -> None:
        """Under machines that have no notes."""
        width, spare = box.width - 4, box.bottom - 1 - top
        lines = wrapped(rooms_of(scene.level).room(room).description, "muted italic", width)
        if len(lines) <= spare:
            for y, [(words, style)] in enumerate(lines, top + (spare - len(lines)) // 2):
                canvas.put(box.x + 2, y, centre(words, width), style)

    def _door(
        self, canvas: Canvas, scene: Scene, way: tuple[int, int], box: Region, slot: Region
    ) -> None:
        """An arrow into the room where the best machine leads, or its name if that is not next."""
        (room, to), columns = way, self._plan.columns
        bearing = self._bearing(scene, room, to)
        apart = np.abs(np.subtract(divmod(to, columns), divmod(room, columns))).max()
        if bearing != "■" and apart > 1:
            words = f" {bearing} {destination(scene, room, to)} "
            if cell_len(words) <= box.width - 12:  # beside the room's value
                canvas.put(box.x + 2, box.bottom - 1, words, "mint bold")
            return
        gap, middle = self._plan.gap, box.y + box.height // 2
        places = {
            "→": (box.right - 1, middle - 1, "─" * gap + "→"),
            "←": (box.x - gap, middle, "←" + "─" * gap),
            "↓": (slot.x + slot.width // 2 - 1, box.bottom - 1, " ↓ "),
            "↑": (box.right - 2, box.y, "↑"),
            "↘": (box.right, box.bottom - 1, "↘"),
            "↙": (box.x - 1, box.bottom - 1, "↙"),
            "↗": (box.right, box.y, "↗"),
            "↖": (box.x - 1, box.y, "↖"),
        }
        if bearing in places:
            canvas.put(*places[bearing], "mint bold")

    def _bearing(self, scene: Scene, room: int, to: int) -> str:
        if to == scene.level.world.end:
            return "■"
        columns = self._plan.columns
        down, across = np.sign(np.subtract(divmod(to, columns), divmod(room, columns)))
        return _COMPASS[down + 1][across + 1]

    def _machine(self, scene: Scene, room: int, action: int, own: Figures) -> Machine:
        world, high = scene.level.world, self._plan.slot[1]
        color = _COLORS[action % 4] + (":85" if scene.player in (room, None) else ":38")
        if own.greedy is not None and own.greedy.any():
            others = "wall" if scene.player == room else "wall:60"
            color = "mint:85" if _is_best(own, action) else others
        card = None
        if len(scene.trail) and scene.trail[-1] in world.outcome_range(room, action):
            paid = world.reward[scene.trail[-1]] if scene.paid is None else scene.paid
            cups = " ☕" if paid > 0 and len(signed(paid)) < 4 else ""
            to = int(world.next_state[scene.trail[-1]])
            card = signed(paid) + cups, destination(scene, room, to)
        badge = ("◆", "lilac") if any(mark[:2] == (room, action) for mark in scene.marks) else None
        if label := scene.labels.get((room, action)):
            badge = label, f"auto/{scene.label_color} bold"
        lines = range(high - cabinet_height(high))
        notes = tuple(
            note for _, note in zip(lines, self._notes(scene, room, action, own), strict=False)
        )
        name = world.action_names[room][action]
        cards = stack_of(scene, room, action).cards if scene.face_up else []
        stack = tuple((each.tally, each.reward) for each in cards)
        pointed = scene.cursor == (room, action)
        return Machine(action, name, color, card, notes, pointed, badge, stack)

    def _notes(self, scene: Scene, room: int, action: int, own: Figures) -> Iterator[Span]:
        """What is written under a machine, the most wanted first."""
        stack, best = stack_of(scene, room, action), _is_best(own, action)
        world, (wide, high) = scene.level.world, self._plan.slot
        pays = f"pays {figure(stack.mean, 4, 1)}" if stack.cards else ""
        if own.q is not None:
            text = figure(own.q[0, action], 7, 2 if scene.digits is None else scene.digits)
            text = f"π {own.q[0, action]:.0%}" if scene.chances else text
            text += "×" * (scene.ramp == "visits")
            yield (f"▸{text}", "mint bold") if best else (text, "text")
        if best and (to := _leads_to(scene, room, action)) is not None:
            words = destination(scene, room, to)
            sign = self._bearing(scene, room, to) if words else "▸"
            if pays and high - cabinet_height(high) == 1 + (own.q is not None):  # the last line
                words = pays if len(pays) + 2 <= wide else pays.removeprefix("pays ")
            yield f"{sign} {words or 'best'}", "mint bold"
        if pays and not best and world.n_states > 1 and len(pays) + 2 <= wide <= ROOM_FOR_CARDS:
            guess = not scene.face_up and sum(card.weight for card in stack.cards) < ENOUGH_CARDS
            pays += f"{'?' if guess else ' '}{self._bearing(scene, room, stack.leads_to)}"
        if pays:
            yield (
                pays if len(pays) < wide else pays.removeprefix("pays "),
                "honey" if scene.face_up else "text",
            )
        elif scene.seen is not None:
            yield "untried", "faint"
        if wide > ROOM_FOR_CARDS:
            yield from styled("muted", *card_texts(scene, room, action))

    def _line(
        self, canvas: Canvas, scene: Scene, room: int, box: Region, own: Figures, chip: Span | None
    ) -> None:
        here, count = scene.player == room, int(scene.level.world.n_actions[room])
        best = [action for action in range(count) if _is_best(own, action)]
        counts = own.q if scene.ramp == "visits" else None  # in place of the machines' numbers
        step = 5 if counts is not None else 3 if box.width >= 30 else 2
        shown = range(count) if step * count <= box.width // 2 and count < 10 else best[:1]
        tail = box.width // 4 + 1 if scene.figures and counts is None else 0
        x = box.right - tail - step * len(shown)
        world = scene.level.world
        name = scene.level.state_label(room) if x - box.x > 18 else world.state_names[room]
        style = "coal/spot bold" if here else chip[1] if chip else "text"
        canvas.put(box.x, box.y, left(f"{'▸' if here else ' '}{name}", x - box.x), style)
        for place, action in enumerate(shown):
            style = "auto/mint bold" if action in best else "muted/floor2"
            style = "coal/china bold" if scene.cursor == (room, action) else style
            label = f"{'▸' if action in best else ' '}{action + 1} "[: step + (action > 8)]
            label = label if counts is None else right(f"{figure(counts[0, action], 3, 0)}×", step)
            canvas.put(x + step * place, box.y, label, style)
            self._targets.append((Region(x + step * place, box.y, step, 1), (room, action)))
        if best and (to := _leads_to(scene, room, best[0])) is not None:
            words = f"{'↺' if to == room else '→'}{destination(scene, room, to)}"
            canvas.put(box.right - tail, box.y, set_cell_size(words, tail), "mint")


def _is_best(own: Figures, action: int) -> bool:
    return own.greedy is not None and bool(own.greedy[0, action])


def _leads_to(scene: Scene, room: int, action: int) -> int | None:
    """By the cards seen. A scene that keeps no count of them has no secret to keep."""
    stack = stack_of(scene, room, action, scene.face_up or scene.seen is None)
    return stack.leads_to if stack.cards else None

"""Two lots of cabs, and those that are to cross the road tonight."""

from hatter_tui.levels.car_rental.kind import CarRentalLayout
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    Span,
    centre,
)
from hatter_tui.text.numbers import number
from hatter_tui.ui.kinds.chart.painter import ChartPainter
from hatter_tui.ui.kinds.chart.presenter import action_near
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.world import Floats

CAB = "🚕"
ROAD = 12  # columns between the lots


class CarRentalPainter(ChartPainter):
    PICTURE = 48

    def picture(self, scene: Scene, path: Floats | None, columns: int, rows: int) -> Canvas:
        layout, canvas = scene.level.layout, Canvas(columns, rows)
        assert isinstance(layout, CarRentalLayout)
        state, values, moved = scene.player or 0, layout.values, 0
        if scene.chosen is not None:
            moved = int(layout.moved[state, action_near(scene.level, state, scene.chosen)])
        across = max(min(5, values["cars"]), -(-values["cars"] // max(1, rows - 4)))
        road = ROAD if columns >= self.PICTURE else 8
        pitch = max(2, min(5, ((columns - road) // 2 - 3) // across))
        deep = -(-values["cars"] // across)
        spacing = 1 + (rows >= 2 * deep + 6)
        width, height = across * pitch + 4 - (pitch > 2), spacing * (deep - 1) + 3
        x, y = (columns - 2 * width - road) // 2, max(0, (rows - height - 3) // 2)
        for lot, (cars, gain) in enumerate(
            zip(layout.cars_in(state), (-moved, moved), strict=True)
        ):
            left = x + lot * (width + road)
            canvas.frame(left, y, width, height, "line")
            canvas.put(left + 1, y, f" {('First', 'Second')[lot]}: {cars} ", "honey bold")
            for place in range(values["cars"]):
                row, column = divmod(place, across)
                canvas.put(
                    left + 2 + pitch * column, y + 1 + spacing * row, *_bay(place, cars, gain)
                )
            for row, (verb, key) in enumerate((("hires", "rents"), ("gets back", "returns"))):
                words = f"{verb} ~{number(values[key][lot])}" + " a day" * (width > 18)
                canvas.put(left, y + height + row, centre(words, width), "muted")
        arrow = f"─ {moved} ─→" if moved > 0 else f"←─ {-moved} ─" if moved else "move 0"
        cost = f"costs {number(abs(moved) * values['move_cost'])}" * bool(moved)
        if scene.chosen is not None:
            canvas.put(
                x + width,
                y + height // 2 - 1,
                centre(arrow, road),
                "rose bold" if moved else "text",
            )
            canvas.put(x + width, y + height // 2, centre(cost, road), "muted")
        if len(scene.trail) and scene.paid is not None:
            canvas.write_centred(
                y + height + 2,
                [("Yesterday made ", "text"), (number(round(scene.paid)), "mint bold")],
            )
        return canvas


def _bay(place: int, cars: int, gain: int) -> Span:
    if place < cars:
        return CAB, "/rose:55" if place >= cars + gain else ""
    return ("++", "mint bold") if place < cars + gain else ("··", "line")

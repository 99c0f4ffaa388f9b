"""How rooms and their machines are laid out in a given space."""

from functools import lru_cache
from typing import NamedTuple

LEAST, TINY = (9, 4), (7, 3)  # a tiny machine has no room for a note under it
WIDEST, TALLEST = 19, 12  # of a machine's slot
ONE_LINE_WIDTH = 34  # columns for a room that is drawn as one line


class FloorPlan(NamedTuple):
    columns: int  # of rooms
    width: int  # of a room
    height: int
    gap: int  # columns between two rooms
    per_row: int = 0  # machines; 0 if a room is one line
    slot: tuple[int, int] = (0, 0)

    def total_height(self, rooms: int) -> int:
        return -(-rooms // self.columns) * self.height


def as_lines(rooms: int, width: int, height: int) -> FloorPlan:
    columns = max(1, min(-(-rooms // height), width // ONE_LINE_WIDTH))
    return FloorPlan(columns, min(width // columns - (columns > 1), 60), 1, 1)


@lru_cache(64)
def as_machines(rooms: int, machines: int, width: int, height: int, tiny: bool) -> FloorPlan | None:
    """The plan with the largest machines that shows all, or else a whole room and least scroll."""
    least_width, least_height = TINY if tiny else LEAST
    plans: list[tuple[tuple[float, ...], FloorPlan]] = []
    for columns in range(1, min(rooms, width // least_width) + 1):
        gap = 3 if width > 60 else 1
        inside = (width - gap * (columns - 1)) // columns - 2
        for tiers in range(1, machines + 1):
            per_row = -(-machines // tiers)
            wide = min(inside // per_row, WIDEST)
            if wide < least_width:
                continue
            high = min((height // -(-rooms // columns) - 2) // tiers, TALLEST)
            slot = wide, max(high, least_height)
            room = max(wide * per_row, min(inside, 30)) + 2
            plan = FloorPlan(columns, room, slot[1] * tiers + 2, gap, per_row, slot)
            overflow = max(0, plan.total_height(rooms) - height)
            named = overflow <= height or room >= ONE_LINE_WIDTH  # first, in a long scroll
            size = min(wide / 11, high / 6, 1), -tiers, min(wide / 15, high / 9), wide * high
            gaps = -rooms % columns  # in the last row
            plans.append(((plan.height <= height, named, -overflow, *size, -gaps), plan))
    return max(plans)[1] if plans else None

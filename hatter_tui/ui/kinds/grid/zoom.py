"""The sizes at which a grid can be drawn in a given room."""

from typing import NamedTuple


class Scale(NamedTuple):
    width: int  # of a cell
    height: int
    stride: int = 0  # if not 0, this is a map: half a character for every so many cells


_USUAL = (Scale(15, 5), Scale(10, 3), Scale(6, 3), Scale(4, 2), Scale(2, 1))


def scales_for(
    rows: int, columns: int, width: int, height: int, numbers: bool = False
) -> list[Scale]:
    """From the largest down to the first at which the whole grid is in sight.

    A cell that is to hold `numbers` may be wider than its height would suit.
    """
    wide, high = min(width // columns, 16), min(height // rows, 7)
    usual = [Scale(6, 1) if numbers and each == Scale(4, 2) else each for each in _USUAL]
    if wide and high:
        high = min(high, (wide + 1) // 2)
        whole = Scale(min(wide, max(2 * high + 2, 9 * numbers)), high)
        larger = [s for s in usual if s.width >= whole.width and s.height >= high and s != whole]
        return [*larger, whole]
    most = max(-(-columns // width), -(-rows // (2 * height)))
    strides = [stride for stride in (1, 3, 9) if stride * 2 <= most]
    return [*usual, *(Scale(1, 1, stride) for stride in (*strides, most))]


def choose_scale(scales: list[Scale], least: Scale | None, zoom: int) -> Scale:
    """The smallest that is no less than `least`, moved out by `zoom`, round and round."""
    enough = [
        index
        for index, scale in enumerate(scales)
        if least is None or (scale.width >= least.width and scale.height >= least.height)
    ]
    return scales[(max(enough, default=0) + zoom) % len(scales)]

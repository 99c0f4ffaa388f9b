"""What the arrows and the digits mean, wherever a level is played."""

from hatter_tui.levels.level import MOVES, GridLayout, Level
from hatter_tui.ui.boards.scene import moved

ARROW_KEYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
ARROWS, DIGITS = ",".join(ARROW_KEYS), ",".join("123456789")  # as a `Command` lists them
_DIRECTIONS = tuple(MOVES.values())


def action_of(level: Level, key: str) -> int:
    """An arrow on a grid, or a digit. The action may be one that the level does not have."""
    if key in ARROW_KEYS:
        return _DIRECTIONS.index(ARROW_KEYS[key])
    if not isinstance(level.layout, GridLayout):
        return int(key) - 1
    row, column = divmod(int(key) - 1, 3)
    on_keypad = 1 - row, column - 1
    return _DIRECTIONS.index(on_keypad) if on_keypad in _DIRECTIONS else len(_DIRECTIONS)


def machine_after(level: Level, room: int, machine: int | None, key: str) -> tuple[int, bool]:
    """The machine that is chosen after an arrow or `enter`, and whether the key pulls it."""
    down, across = ARROW_KEYS.get(key, (1, 0))
    return moved(level, (room, -1 if machine is None else machine), 0, across)[1], bool(down)

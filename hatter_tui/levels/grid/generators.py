"""New grids, as the text of their files: a commented starter, and mazes."""

import random

from hatter_tui.errors import HatterError
from hatter_tui.world import MAX_STATES

_GRID = """\
# A grid level. Change it, save it, and run: hatter check FILE
# name = "My garden"      # the title; without one, the file's name
description = "Find your way to the goal."
hint = "Every step costs 1, so do not dawdle."
gamma = {gamma:<17} # the discount, from 0 to 1

[grid]
# . floor   # wall   S start   G goal   T cup of tea (+10, once)
# C cliff (-100, back to the start)     H hole (-100, the end)
map = '''
{map}
'''
step_reward = -1          # paid by each ordinary step
slip = 0                  # chance of veering to one side, such as 0.2 or "1/3"
# moves = 8               # adds the diagonals
# wind = {wind}  # one number for each column: cells pushed north
# gust = 0.2              # chance that the wind is one more or one less

# Tiles of your own. Remove the # from a line, and put its character on the map.
[grid.tiles]
# m = {{ name = "mud", reward = -5, color = "sienna" }}
# k = {{ name = "key", pickup = true }}
# D = {{ name = "door", needs = "k" }}
# R = {{ name = "rabbit hole", send_to = "r" }}
# r = {{ name = "far end" }}

# What learners start with on this level: all of them, and then one by name.
[settings]
epsilon = 0.1
q-learning = {{ alpha = 0.5 }}
"""
_GARDEN = ["S..#..T", ".#.#.#.", ".#...#.", "...H..G"]


_MAZE = """\
# Made by: hatter new maze FILE --size {width}x{height} --seed {seed}
name = "Maze {seed}"
description = "One way through, and many dead ends."
hint = "Keep one hand on the wall and you will get there, though not quickly."
gamma = 1.0

[grid]
map = '''
{map}
'''

[settings]
q-learning = {{ alpha = 1 }}
"""


def starter(size: tuple[int, int] | None = None) -> str:
    """With a size (width, height) it is open floor."""
    rows = _GARDEN if size is None else _from_start_to_goal(_filled(*size, b"."))
    width = len(rows[0])
    wind = str([int(column == width // 2) for column in range(width)] if width <= 20 else "[...]")
    return _GRID.format(map="\n".join(rows), wind=wind, gamma=0.95 if size is None else 1.0)


def maze(width: int, height: int, seed: int) -> str:
    """A map of just this size, with one path between any two cells, carved depth first."""
    cells, rng = _filled(width, height, b"#"), random.Random(seed)
    wall, floor = b"#."
    cells[0][0] = floor
    trail = [(0, 0)]
    while trail:
        row, column = trail[-1]
        near = ((row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2))
        fresh = [
            (r, c) for r, c in near if 0 <= r < height and 0 <= c < width and cells[r][c] == wall
        ]
        if fresh and (row, column) != (height - 1, width - 1):  # nothing lies beyond the goal
            r, c = rng.choice(fresh)
            cells[r][c] = cells[(row + r) // 2][(column + c) // 2] = floor
            trail.append((r, c))
        else:
            trail.pop()
    # An even size leaves one row or column over, which gets alcoves.
    if width % 2 == 0:
        for line in cells[::2]:
            line[-1] = floor
    if height % 2 == 0:
        cells[-1][: width - 1 : 2] = b"." * (width // 2)
        if width % 2 == 0:
            cells[-1][-2] = wall
    drawn = "\n".join(_from_start_to_goal(cells))
    return _MAZE.format(width=width, height=height, seed=seed, map=drawn)


def _filled(width: int, height: int, tile: bytes) -> list[bytearray]:
    if min(width, height) < 1 or not 2 <= width * height <= MAX_STATES:
        raise HatterError(f"A map has from 2 to {MAX_STATES:,} cells, so not {width}x{height}.")
    return [bytearray(tile * width) for _ in range(height)]


def _from_start_to_goal(cells: list[bytearray]) -> list[str]:
    cells[0][0], cells[-1][-1] = b"SG"
    return [row.decode() for row in cells]

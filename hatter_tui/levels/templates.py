"""The templates of new levels, for `hatter new` and the editor.

They stand apart from `registry.py`, so that writing a level loads no reader, and reading one no
generator.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hatter_tui.files import BUILTIN_LEVELS
from hatter_tui.levels.grid.generators import maze, starter
from hatter_tui.levels.rooms.generators import STARTER, deal_casino


class Template(NamedTuple):
    about: str
    write: Callable[[tuple[int, int] | None, int], str]  # from a width and height, and a seed
    sized: bool = False


def _copy(name: str, *_: object) -> str:
    return (BUILTIN_LEVELS / f"{name}.toml").read_text("utf-8")


TEMPLATES = {
    "grid": Template("A small garden to paint on.", lambda size, _: starter(size), sized=True),
    "rooms": Template("Two rooms with slot machines, to build on.", lambda *_: STARTER),
    "maze": Template(
        "A fresh maze, with one way through.",
        lambda size, seed: maze(*(size or (21, 11)), seed),
        sized=True,
    ),
    "casino": Template(
        "A deal where the fullest cup is not the best.", lambda _, seed: deal_casino(seed)
    ),
    "pendulum": Template("The tea trolley, with physics to change.", partial(_copy, "pendulum")),
    "mountain-car": Template("The hill, with physics to change.", partial(_copy, "mountain-car")),
    **{
        name: Template(about, partial(_copy, name))
        for name, about in {
            "racetrack": "A bend, to redraw.",
            "gambler": "A coin, with odds and a goal to change.",
            "blackjack": "Cards, with a dealer to change.",
            "car-rental": "Two lots, with customers to change.",
            "testbed": "A bandit with any number of arms.",
            "long-walk": "A row of any length.",
        }.items()
    },
}

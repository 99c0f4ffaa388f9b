"""A third kind of world, made of the plug-in interfaces alone. Run, it tours the app with it."""

import asyncio
from dataclasses import dataclass

import numpy as np

from hatter_tui.levels.format.document import read_table
from hatter_tui.levels.format.schema import Field, object_schema, table_type
from hatter_tui.levels.format.value_types import whole
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.registry import KINDS, LEVEL
from hatter_tui.levels.world_kind import WorldKind
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.kinds.presenter import Painter, Presenter
from hatter_tui.ui.kinds.registry import PRESENTERS
from hatter_tui.world.build import world_from_arrays
from tests.ui.driving import new_game, opened

CORRIDOR = {"length": Field(whole(1, 20), "Steps to the far end.", 3)}


@dataclass(frozen=True)
class CorridorLayout(Layout):
    kind = "corridor"
    length: int

    def spot_of(self, state):
        return 0, state

    def state_on(self, spot, layer):
        return spot[1]

    def nearest(self, row, column):
        return 0, min(max(column, 0), self.length - 1)

    def size_in_words(self, world, *, brief):
        return [f"{self.length} paces"]


def build(top, report):
    length = read_table(CORRIDOR, top["corridor"], ("corridor",), report)["length"]
    report.stop_if_wrong()
    state, onward = np.indices((length, 2))
    after = state + onward
    world = world_from_arrays(state, onward, after, -1, ended=after == length, gamma=top["gamma"])
    return world, CorridorLayout(length)


class CorridorPainter(Painter):
    def paint(self, scene, width, height, zoom, whole):
        places = range(scene.level.layout.length)
        return [[(f"<{''.join('@' if at == scene.player else '_' for at in places)}>", "text")]]


class CorridorPresenter(Presenter):
    PAINTER = CorridorPainter
    KEYS = (Command("j,k", "move({key})", "wait, walk", "Wait or walk", "Play"),)

    def action_for(self, key, state):
        return "jk".index(key)

    def describe_spot(self, spot, cards):
        return f"pace {spot[1]}", "bare boards", ""


def register():
    """What a line in each of the two registries does."""
    keys = {"corridor": Field(table_type(object_schema(CORRIDOR)), "A row of places.")}
    KINDS["corridor"] = WorldKind("corridor", keys, build, lambda *_: "Walk on.")
    LEVEL.update(keys)
    PRESENTERS["corridor"] = CorridorPresenter


async def tour(path):
    """Prints each screen's name once it has drawn the corridor."""
    async with opened(new_game(path)) as user:

        async def visit(keys, *words):
            await user.press(*keys.split())
            await user.sees(*words)
            print(type(user.app.screen).__name__)

        await visit("k", "<_@_>", "wait, walk")
        await visit("i", "pace 1 bare boards")
        await visit("escape j k k", "You scored -4")
        await visit("enter", "3 of 4 moves were best")
        await visit("d", "Your move.", "<@__>")
        await visit("escape escape c p", "SARSA", "Standings", "@")
        await visit("escape a", "Value iteration", "<___>")
        await visit("escape e", "length = 3", "best value -3")
        await visit("escape o", "3 paces")


if __name__ == "__main__":
    import sys

    from hatter_tui.cli.main import hatter

    register()
    for command in "check", "solve":
        hatter([command, sys.argv[1]], standalone_mode=False)
    asyncio.run(tour(sys.argv[1]))

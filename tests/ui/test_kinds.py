"""Every kind of world keeps one contract, and a new one needs only its code and the registries."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.levels.registry import ALL_KINDS, kind_of
from hatter_tui.ui.kinds.registry import PRESENTERS
from tests.helpers import level_of
from tests.ui.driving import opened
from tests.ui.monkey import BROKEN

EXAMPLES = [
    *("blocking-maze", "casino", "random-walk", "testbed", "gambler", "blackjack", "racetrack"),
    *("long-walk", "pendulum", "mountain-car", "[car-rental]\ncars = 4", "chart", "table"),
    *("gym:CliffWalking", "gym:Taxi", "gym:CartPole-v1"),
]


@cache
def example(name):
    if name in ("chart", "table"):
        state = np.arange(12)[:, None]
        after, places = (state + np.array([1, 4])) % 12, np.hstack(np.divmod(state, 4))
        world = api.world_from_arrays(state, [0, 1], after, after == 0, coordinates=places)
        return api.level_from_world(world, look=name)
    return level_of(name) if "[" in name else api.load_level(name)


def test_a_third_kind_works_in_the_commands_and_on_every_screen(home):
    path = home / "levels" / "hall.toml"
    path.parent.mkdir(parents=True)
    path.write_text("gamma = 1\n[corridor]\nlength = 3\n")
    # In a process of its own, since screens take the kinds' keys when they are imported.
    done = subprocess.run(
        [sys.executable, "-m", "tests.ui.corridor", str(path)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert "ok. 3 paces, best return -3 at gamma 1." in done.stdout
    assert "Walk on." in done.stdout
    screens = "ReviewScreen DuelScreen RaceScreen PlanningLab EditorScreen Picker"
    assert done.stdout.split()[-6:] == screens.split()


def test_the_contract_has_every_kind_and_every_look():
    layouts = [example(name).layout for name in EXAMPLES]
    assert {each.kind for each in layouts} == ALL_KINDS.keys()
    assert {each.look for each in layouts} == PRESENTERS.keys()


@pytest.mark.parametrize("name", EXAMPLES)
async def test_a_kind_is_played_drawn_saved_and_printed(name, tmp_path):
    game = Game(level := example(name), "q-learning", compile=Compile.NEVER)
    world, layout = level.world, level.layout

    async with opened(game, (80, 24)) as user:
        await user.press(*["T"] * bool(world.simulator), "1", "down", "right")
        assert game.steps
        await user.press("n", "n", *"v" * 7)
        assert not BROKEN.search(user.text)

    for state in game.position.state, game.position.last_state:
        assert layout.state_on(layout.spot_of(state), layout.layer_of(state)) == state
        assert len(level.action_labels(state)) == world.n_actions[state]

    api.save_game(game, tmp_path / "game.hatter")
    again = api.load_game(tmp_path / "game.hatter")
    assert (again.steps, again.level.layout.look) == (game.steps, level.layout.look)

    trained = api.train(level, steps=30)
    known = trained.knowledge
    printed = kind_of(level).draw_policy(level, known.arrows, known.values, 80, False)
    assert printed
    assert not BROKEN.search(printed)
    assert trained._repr_png_()

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.jit import Compile
from tests.helpers import level_of, walk

CORRIDOR = 'gamma = 0.5\n[grid]\nmap = "S...G"\nstep_reward = 0\ntiles.G.reward = 8'
SWEEPING, EAST = "prioritized-sweeping", 2


def q_after(moves, learner, text=CORRIDOR, **settings):
    game = api.Game(level_of(text), learner, settings, compile=Compile.NEVER)
    walk(game, moves)
    return game.run.agent.q[:-1]


@pytest.mark.parametrize(
    ("settings", "known"),
    [({}, [1, 2, 4, 8]), ({"planning": 1}, [0, 0, 4, 8]), ({"theta": 3}, [0, 0, 4, 8])],
)
def test_sweeping_passes_one_surprise_back_along_the_way(settings, known):
    assert q_after(["east"] * 4, SWEEPING, **settings)[:, EAST].tolist() == known


def test_sweeping_needs_fewer_steps_than_dyna_q_for_the_same_planning():
    found = api.compare("dyna-maze", ["dyna-q", SWEEPING], planning=5, alpha=1, episodes=4, runs=50)
    dyna, sweeping = (each.curve.mean[1:].sum() for each in found)
    assert sweeping < dyna / 2


def test_sweeping_finds_the_true_values_in_a_world_of_chance():
    learned = api.train("four-by-three", SWEEPING, steps=50_000, epsilon=0.5).knowledge.values
    np.testing.assert_allclose(learned, api.solve("four-by-three").values, atol=0.1)


def test_dyna_q_plus_pays_a_bonus_for_what_is_long_untried():
    text = CORRIDOR.replace("0.5", "0")
    q = q_after(["west"] * 9, "dyna-q", text, kappa=0.1, alpha=1, planning=100)
    assert q[0] == pytest.approx([0.3, 0.3, 0.3, 0])  # 0.1 √9
    assert not q_after(["west"] * 9, "dyna-q", text, alpha=1).any()

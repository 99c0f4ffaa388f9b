import numpy as np
import pytest

from hatter_tui.game.blind import BlindMatch
from hatter_tui.game.exploring import explored
from hatter_tui.game.game import Game
from hatter_tui.game.race import usual_racer
from hatter_tui.jit import Compile
from hatter_tui.learners.registry import DEFAULT_LEARNER
from hatter_tui.levels.load import load_level
from tests.levels.building import build

NORTH, SOUTH, EAST = range(3)


def match_on(name, steps, par):
    level = load_level(name)
    return BlindMatch(level, usual_racer(DEFAULT_LEARNER, level), steps, par, 0, Compile.NEVER)


def test_both_get_the_same_steps_and_arriving_beats_standing_still():
    match = match_on("cliff", 26, -13)
    for action in [NORTH, *[EAST] * 11, SOUTH] * 3:
        match.move(action)
    alone = Game("cliff")
    alone.drive(steps=26)
    assert match.you.game.steps == match.rival.game.steps == 26
    assert np.array_equal(match.rival.outcomes, alone.history.moves()["outcome"])
    assert (match.prize, match.you.tea) == (26, 2 * (26 - 13))
    assert match.line().startswith("Hatter cliff · blind, 26 steps · won 26 to -")


@pytest.mark.parametrize(("level", "par"), [("casino", 135), ("frozen-lake", 0.8)])
def test_there_is_no_prize_where_good_play_pays(level, par):
    assert match_on(level, 60, par).prize == 0


def explored_in(text, moves):
    game = Game(build(text))
    for move in moves.split():
        game.move(move)
    return "".join("?" if each else "#" for each in explored(game.level, game.history.moves()))


def test_a_new_or_a_worse_move_explores_and_the_best_known_exploits():
    pots = "[rooms.a.machines]\nlow = [{ reward = 1 }]\nhigh = [{ reward = 2 }]\n"
    assert explored_in(pots, "low low high high low high") == "?#?#?#"


def test_a_poor_pull_that_is_known_to_lead_to_a_rich_room_exploits():
    rooms = (
        'gamma = 0.9\n[rooms.a.machines]\nsip = [{ reward = 1 }]\ndoor = [{ to = "b" }]\n'
        '[rooms.b.machines]\nfeast = [{ reward = 9, to = "a" }]\n'
    )
    assert explored_in(rooms, "sip door feast door feast sip") == "???##?"


def test_nothing_is_exploited_before_anything_good_is_found():
    corridor = 'gamma = 1\n[grid]\nmap = "S.G"\n'
    assert explored_in(corridor, "west west east east east east") == "????##"

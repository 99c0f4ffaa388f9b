import pytest

from hatter_tui import api
from hatter_tui.errors import HatterError
from hatter_tui.game.rewind import Timeline
from hatter_tui.levels.checks import find_warnings
from tests.helpers import assert_same_run, level_of, walk

GRID = 'gamma = 1\n[grid]\nmap = ["S#G", "..."]\n'
CHANGE = "[[grid.changes]]\nstep = {}\nmap = {}\n"
OPENS = GRID + CHANGE.format(2, '["S.G", "..#"]')


def place(game):
    return game.level.world.state_names[game.position.state]


def test_the_new_map_holds_once_that_many_steps_are_taken():
    game, places = api.Game(level_of(OPENS)), []
    for _ in range(3):
        game.move("east")
        places.append(place(game))
    assert places == ["r0c0", "r0c0", "r0c1"]
    assert [api.solve(game.loaded.at(0, step)).start_value for step in (1, 2)] == [-4, -2]


def test_a_player_who_is_walled_in_can_step_out():
    game = api.Game(level_of(GRID + CHANGE.format(1, '["S.G", "#.."]')))
    walk(game, ["south", "east", "north", "east"])
    assert game.finished.score == -4


def test_rewinding_brings_the_old_map_back():
    timeline = Timeline(game := api.Game(level_of(OPENS)))
    for _ in range(3):
        timeline.move(2)  # east
    assert place(game) == "r0c1"
    timeline.go_to(0)
    game.move("east")
    assert place(game) == "r0c0"


@pytest.mark.parametrize("learner", ["dyna-q", "prioritized-sweeping"])
def test_a_save_goes_on_through_a_change_bit_for_bit(learner, tmp_path):
    settings = {"kappa": 0.01} if learner == "dyna-q" else {}
    whole, part = (api.Game("blocking-maze", learner, settings) for _ in range(2))
    whole.drive(steps=1100)
    part.drive(steps=950)
    api.save_game(part, tmp_path / "part.hatter")
    part = api.load_game(tmp_path / "part.hatter")
    part.drive(steps=150)
    assert_same_run(whole.run, part.run)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (CHANGE.format(2, '["S.G"]'), "Give it 2 rows of 3"),
        (CHANGE.format(0, '["S.G", "..."]'), "step must be"),
        (CHANGE.format(2, '["S.G", "..."]') * 2, "step"),
        (CHANGE.format(2, '["S.G", ".?."]'), r'"\?"'),
    ],
)
def test_a_mistake_in_a_change_is_named(changes, words):
    with pytest.raises(HatterError, match=words):
        level_of(GRID + changes)


def test_a_goal_may_be_shut_off_at_first_but_not_for_good():
    shut, open_ = '["S#G", ".#."]', '["S.G", "..."]'
    opens, shuts = (
        level_of(f"[grid]\nmap = {first}\n" + CHANGE.format(5, last))
        for first, last in ((shut, open_), (open_, shut))
    )
    assert find_warnings(opens) == []
    assert "From step 5 on, no start can reach a goal" in find_warnings(shuts)[0].message

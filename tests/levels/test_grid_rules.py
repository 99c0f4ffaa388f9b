import itertools
import random
from collections import Counter

import numpy as np
import pytest

from hatter_tui.levels import reach
from hatter_tui.levels.format.diagnostics import LevelError
from hatter_tui.levels.grid import building
from hatter_tui.levels.grid.layout import Event
from hatter_tui.solvers.exact import solve
from tests.levels.building import build, grid_text, step

TILES = """
[grid.tiles]
k = { pickup = true }
D = { needs = "k" }
A = { send_to = "a", reward = 3 }
L = { on = "leave", send_to = "a", reward = 2 }
E = { on = "leave", ends = true, reward = -7 }
P = { pickup = true, send_to = "a", reward = 4 }
a = { reward = -3 }
"""
PAYS = {"C": -100, "H": -100, "T": 10, "A": 3, "L": 2, "E": -7, "P": 4, "a": -3}
COMPASS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]


def random_map(rng):
    height, width = rng.randint(2, 4), rng.randint(3, 5)
    cells = [
        "S",
        "k",
        "a",
        *rng.choices("......##SCHDALEa", k=height * width - 4),
        rng.choice("TP"),
    ]
    rng.shuffle(cells)
    return ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]


def by_hand(rows, cell, held, action, slip, wind, gust):
    """The five rules of a step, one outcome at a time."""
    cells = list(itertools.product(range(len(rows)), range(len(rows[0]))))
    found = Counter()

    def tile(at):
        return "." if at in held else rows[at[0]][at[1]]

    def free(at):
        has_key = any(rows[r][c] == "k" for r, c in held)
        return at in cells and tile(at) != "#" and (tile(at) != "D" or has_key)

    def fire(at, mark, usual, chance):
        bag, reward = held | {at} if mark in "TkP" else held, PAYS.get(mark, usual)
        target = {"C": "S", "A": "a", "L": "a", "P": "a"}.get(mark)
        places = [(r, c) for r, c in cells if rows[r][c] == target] or [at]
        for place in places:
            found[None if mark in "HE" else (place, bag), reward] += chance / len(places)

    if tile(cell) in "LE":
        fire(cell, tile(cell), -1, 1)
        return found
    force = wind[cell[1]]
    forces = {force: 1 - gust, force - 1: gust / 2, force + 1: gust / 2} if force else {0: 1}
    for turn, p in {0: 1 - slip, 2: slip / 2, -2: slip / 2}.items():
        way = COMPASS[(COMPASS.index(action) + turn) % 8]
        ahead = (
            cell[0] + ("south" in way) - ("north" in way),
            cell[1] + ("east" in way) - ("west" in way),
        )
        for force, q in forces.items():
            at = ahead if free(ahead) else cell
            for _ in range(abs(force)):
                pushed = (at[0] - (1 if force > 0 else -1), at[1])
                at = pushed if free(pushed) else at
            fire(at, "." if tile(at) in "LE" else tile(at), -1 if free(ahead) else -2, p * q)
    return +found


@pytest.mark.parametrize("seed", range(40))
def test_every_step_of_a_random_grid_follows_the_rules(seed, monkeypatch):
    monkeypatch.setattr(building, "_BLOCK", 500)  # so that even a small map takes several
    rng = random.Random(seed)
    rows, slip, gust = random_map(rng), rng.choice([0, 0.3, 1]), rng.choice([0, 0.4, 1])
    wind = [rng.choice([0, 0, 1, -1, 3]) * (seed % 2) for _ in rows[0]]
    options = f"{slip=}\n{gust=}\n{wind=}\nbump_reward=-2\nmoves={rng.choice([4, 8])}{TILES}"
    level = build(grid_text(rows, options))
    world, layout, width = level.world, level.layout, len(rows[0])

    def place(state):
        bits = enumerate(layout.pickups)
        held = frozenset(
            divmod(cell, width) for bit, cell in bits if layout.bag_of[state] >> bit & 1
        )
        return divmod(int(layout.cell_of[state]), width), held

    assert (world.probability > 0).all()
    assert world.next_state.min() >= 0
    for state in range(world.n_states):
        for action, name in enumerate(world.action_names[state]):
            ours = Counter()
            for p, following, reward, ended in world.outcomes(state, action):
                ours[None if ended else place(following), reward] += p
            assert ours == pytest.approx(by_hand(rows, *place(state), name, slip, wind, gust))


def values_on_map(rows, options):
    level = build(grid_text(rows, options + TILES, "gamma = 0.9"))
    return np.append(solve(level.world).values, np.nan)[level.layout.state_at[0]]


@pytest.mark.parametrize("seed", range(10))
def test_a_turned_or_mirrored_map_has_turned_or_mirrored_values(seed):
    rng = random.Random(seed)
    rows, options = random_map(rng), f"slip = 0.3\nmoves = {rng.choice([4, 8])}\n"
    values = values_on_map(rows, options)
    for change in (np.rot90, np.fliplr, np.flipud, np.transpose):
        changed = ["".join(row) for row in change(np.array([list(row) for row in rows]))]
        np.testing.assert_allclose(values_on_map(changed, options), change(values), atol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_the_wind_is_mirrored_with_the_map(seed):
    rng = random.Random(seed)
    rows = random_map(rng)
    wind = [rng.randint(-2, 2) for _ in rows[0]]
    values = values_on_map(rows, f"gust = 0.5\nwind = {wind}")
    sideways = values_on_map([row[::-1] for row in rows], f"gust = 0.5\nwind = {wind[::-1]}")
    upside_down = values_on_map(rows[::-1], f"gust = 0.5\nwind = {[-w for w in wind]}")
    np.testing.assert_allclose(sideways, np.fliplr(values), atol=1e-7)
    np.testing.assert_allclose(upside_down, np.flipud(values), atol=1e-7)


def test_a_cell_that_one_is_sent_to_does_not_fire_until_a_bump():
    level = build(grid_text(["SA#T"], '[grid.tiles]\nA = { send_to = "T" }'))
    assert step(level, "r0c0", "east") == {("r0c3", -1): 1}
    assert step(level, "r0c3", "east") == {("r0c3+T", 10): 1}
    assert step(level, "r0c3+T", "east") == {("r0c3+T", -1): 1}


def test_a_cliff_sends_to_any_start_and_can_be_made_to_end():
    level = build(grid_text(["SCx"], "[grid.tiles]\nx = { start = true }"))
    assert step(level, "r0c0", "east") == {("r0c0", -100): 0.5, ("r0c2", -100): 0.5}
    level = build(grid_text(["SC"], "[grid.tiles]\nC = { ends = true }"))
    assert step(level, "r0c0", "east") == {(None, -100): 1}


def test_an_enormous_wind_stops_at_the_edge():
    level = build(grid_text([".", ".", "S"], "wind = [1_000_000_000]\ngust = 0.5"))
    assert step(level, "r2c0", "south") == {("r0c0", -1): 1}


def test_outcomes_say_what_happened_and_where():
    level = build(grid_text(["T.", "SC"], "slip = 0.5"))
    outcomes = level.world.outcome_range(level.world.starts[0], 2)  # east
    assert {(level.layout.landing[k], level.layout.events[k]) for k in outcomes} == {
        (3, Event.SENT | Event.FELL),
        (0, Event.SLIPPED | Event.PICKED_UP),
        (2, Event.SLIPPED | Event.BUMPED),
    }


def test_states_are_found_by_name():
    world = build(grid_text(["STk", "T#."], "[grid.tiles]\nk = { pickup = true }")).world
    names = world.state_names
    assert list(names) == [names[state] for state in range(len(names))] == names[:]
    assert [names.index(name) for name in names] == list(range(world.n_states))
    assert world.coordinates[names.index("r1c2+k+T2")].tolist() == [1, 2, 0, 1, 1]
    for wrong in ("r1c1", "r0c1", "r00c0", "r0c3", "r0c0+T", "r0c0+k+T1", "r0c0+k+k", "", 0):
        assert wrong not in names
    with pytest.raises(ValueError, match="r9c9"):
        names.index("r9c9")


@pytest.mark.parametrize("worth_scipy", [0, 10**9])
def test_searches_agree_with_and_without_scipy(worth_scipy, monkeypatch):
    monkeypatch.setattr(reach, "_WORTH_SCIPY", worth_scipy)
    world = build(grid_text(["S.G.#."], "slip = 0.2")).world
    assert reach.reachable(world).tolist() == [True, True, False, False]
    assert reach.can_end(world).tolist() == [True, True, True, False]
    with pytest.raises(LevelError, match="No start can reach the goal at r0c2"):
        build(grid_text(["S#G"]))

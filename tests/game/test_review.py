import numpy as np
import pytest

from hatter_tui.game.duel import Duel, Duellist, practice_ladder, practised
from hatter_tui.game.game import Game
from hatter_tui.game.review import lures, review, worth
from hatter_tui.jit import Compile
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import build_level, load_level
from hatter_tui.solvers.exact import solve

EDGE = ["north", *["east"] * 11, "south"]
SAFE = [*["north"] * 3, *["east"] * 11, *["south"] * 3]


def begin(level, seed=0):
    level = load_level(level) if isinstance(level, str) else level
    return Game(level, seed=seed, compile=Compile.NEVER), solve(level.world)


def walk(game, moves):
    for move in moves:
        game.move(move)


def follow(game, choose):
    before = game.finished
    while game.finished is before:
        game.move(int(choose(game.position.state)))


@pytest.mark.parametrize(
    ("moves", "score", "stars", "costs"),
    [
        (EDGE, -13, 3, []),
        (SAFE, -17, 2, [2, 2]),
        (["east", "east", "west", *EDGE], -214, 0, [200, 1]),
    ],
)
def test_walks_on_the_cliff(moves, score, stars, costs):
    game, solution = begin("cliff")
    walk(game, [*SAFE, "north"])
    game.restart()
    walk(game, [*moves, "north"])  # the next episode has begun
    found = review(game, solution)
    assert (found.score, found.stars, found.luck) == (score, stars, 0)
    assert [each.cost for each in found.mistakes] == pytest.approx(costs)
    assert len(found.outcomes) == len(moves)


def test_only_an_episode_of_ones_own_is_reviewed():
    game, solution = begin("cliff")
    assert review(game, solution) is None
    game.move("north", player="solved policy")
    walk(game, EDGE[1:])
    assert review(game, solution) is None
    walk(game, EDGE)
    assert review(game, solution).best_moves == 13


@pytest.mark.parametrize("seed", range(5))
def test_choices_and_luck_add_up_to_the_score(seed):
    game, solution = begin(load_level("four-by-three", gamma=1), seed)
    dice = np.random.default_rng(seed)
    follow(game, lambda state: dice.integers(4))
    found = review(game, solution)
    assert found.promised - found.lost + found.luck == pytest.approx(found.score, abs=1e-4)


@pytest.mark.parametrize("name", ["casino", "frozen-lake", "bandit"])
def test_best_play_has_three_stars_whatever_the_luck(name):
    game, solution = begin(name)
    reviews = []
    for _ in range(30):
        follow(game, lambda state: solution.best[state].argmax())
        reviews.append(review(game, solution))
    assert {each.stars for each in reviews} == {3}
    assert len({each.score for each in reviews}) > 1
    lucks = [each.luck for each in reviews]
    assert abs(np.mean(lucks)) < 3 * np.std(lucks) / np.sqrt(30)


def test_an_endless_level_is_judged_as_if_play_went_on():
    text = "gamma = 0.9\nmax_steps = 4\n[rooms.a.machines]\nx = [{reward = 2}]\ny = [{reward = 1}]"
    game, solution = begin(build_level(Source("toml", text, "two")))
    walk(game, "xyxy")
    assert review(game, solution).given_away == pytest.approx(1 - 15 / 20)


def test_dawdling_until_time_is_up_earns_a_star_at_most():
    text = f'gamma = 0.5\nmax_steps = 50\n[grid]\nmap = "S{"." * 20}G"'
    game, solution = begin(build_level(Source("toml", text, "far")))
    follow(game, lambda state: 3)
    assert review(game, solution).stars == 1


def test_the_richest_machines_of_the_casino_are_lures():
    game, solution = begin("casino")
    world = game.level.world
    names = [
        world.action_names[room][machine] for room, machine in np.argwhere(lures(world, solution))
    ]
    assert names == ["bottle", "pepper", "roses", "treacle"]
    treacle = worth(world, 3, 1, solution.q[3])
    assert treacle.now == pytest.approx(7.4)
    assert treacle.later == pytest.approx(
        0.9 * (0.6 * solution.values[1] + 0.4 * solution.values[0])
    )
    follow(game, lambda state: world.mean_reward[state].argmax())
    assert review(game, solution).stars == 1


def test_the_same_choices_draw_a_duel_on_every_deal():
    game, solution = begin("casino")
    scores = set()
    for deal in range(10):
        duel = Duel(game.level, solution.policy, deal)
        while not duel.over:
            duel.move(int(solution.best[duel.you.state].argmax()))
        assert duel.lead == 0
        scores.add(duel.you.score)
    assert len(scores) > 3


def test_a_machine_deals_the_same_fair_cards_in_any_order_of_pulls():
    level = load_level("bandit")

    def pours(order):
        side = Duellist(level, 7)
        return [
            paid for action, paid in ((a, side.move(a) or side.paid) for a in order) if action == 3
        ]

    assert pours([3, 3, 3]) == pours([0, 3, 1, 1, 3, 2, 3])
    many = pours([3] * 900)
    assert (np.mean(many), np.std(many)) == pytest.approx((4, 3), abs=0.3)


def test_a_rival_practises_apart_from_the_game():
    game, solution = begin("casino")
    for _ in range(2):
        follow(game, lambda state: 0)
    assert practice_ladder(game) == [2, 30, 300, 3000]
    assert np.array_equal(practised(game, 300), solution.policy)
    assert game.run.steps == 60


@pytest.mark.parametrize(("last", "cost"), [("treacle", 0), ("teapot", 7.4 - 5.3)])
def test_the_last_pull_is_judged_by_what_it_pours(last, cost):
    game, solution = begin("casino")
    rooms = game.level.world.state_names
    way = {"hall": "key", "kitchen": "grin", "garden": "rabbit", "party": "teapot"}
    while game.position.episode_steps < 29 or rooms[game.position.state] != "party":
        game.move(way[rooms[game.position.state]])
    game.move(last)
    found = [each for each in review(game, solution).mistakes if each.steps_left == 1]
    assert sum(each.cost for each in found) == pytest.approx(cost)


def test_an_episode_that_is_cut_adds_up_too():
    text = 'gamma = 1\nmax_steps = 4\n[grid]\nmap = "S..G"\n[grid.tiles]\nG = { reward = 10 }'
    game, solution = begin(build_level(Source("toml", text, "short")))
    walk(game, ["west", "west", "east", "east"])
    found = review(game, solution)
    # The first bump costs a step. The second puts the goal out of reach: from 8 to -3.
    assert (found.promised, found.lost, found.luck, found.score) == (8, 12, 0, -4)

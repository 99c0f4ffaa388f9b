"""Twelve things that implementations commonly get wrong, over every learner that they touch."""

import numpy as np
import pytest

from hatter_tui.engine.run import Run
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.training import train_run, train_seeds
from hatter_tui.game.explain import explain
from hatter_tui.game.game import Game
from hatter_tui.game.greedy_episode import GreedyEpisode
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.writing import save_game
from hatter_tui.jit import Compile
from hatter_tui.learners.actors import ACTORS
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.evaluation import start_value
from tests.helpers import (
    CASES,
    MIXED,
    PERFECT_WALK,
    assert_same_run,
    level_of,
    light,
    run_json,
    walk,
)

EVERY = list(REGISTRY)
PLANNERS = [name for name in EVERY if "planning" in REGISTRY[name].kind]
OFFLINE = [name for name in EVERY if REGISTRY[name].fit]
WAITING = [name for name in EVERY if REGISTRY[name].needs_next_action]
WATCHERS = [name for name in EVERY if name not in PLANNERS]  # they learn from others' moves
WITH_ACTOR = [name for name in EVERY if "actor" in REGISTRY[name].settings]
CLIFF = load_level("cliff")


def game_of(level, learner, seed=0, **wishes):
    """With those of the wishes that the learner has a setting for."""
    settings = {key: value for key, value in wishes.items() if key in REGISTRY[learner].settings}
    return Game(level, learner, light(learner) | settings, seed, Compile.NEVER)


@pytest.mark.parametrize("learner", EVERY)
def test_rule_1_a_cut_is_not_an_ending(learner):
    game = game_of(load_level(CASES / "solved/one-loop.toml"), learner, alpha=0.1)
    game.drive(episodes=30 if learner in PLANNERS else 2000)
    assert game.run.knowledge().q[0, 0] == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize("learner", EVERY)
def test_rule_2_an_ending_is_worth_nothing(learner):
    level = level_of("[rooms.hall.machines]\nleave = [{ reward = 3, ends = true }]")
    game = game_of(level, learner, alpha=1, initial_q=50)
    game.drive(episodes=30)
    assert game.run.knowledge().q[0, 0] == pytest.approx(3)


@pytest.mark.parametrize("learner", EVERY)
def test_rule_3_ties_break_at_random(learner):
    level = level_of('max_steps = 500\n[grid]\nmap = "S.G"\nstep_reward = 0')
    firsts = set()
    for seed in range(24):
        game = game_of(level, learner, seed, epsilon=0)
        game.drive(steps=1)
        firsts.add(game.position.last_action)
    assert firsts == {0, 1, 2, 3}
    game.drive(episodes=1)
    assert game.finished.ended


@pytest.mark.parametrize("learner", WATCHERS)
def test_rule_3_the_greedy_policy_retraces_one_perfect_walk(learner):
    game = game_of(CLIFF, learner)
    walk(game, PERFECT_WALK)
    knowledge = game.run.knowledge()
    assert np.isnan(knowledge.q).sum() == 37 * 4 - 13
    assert start_value(CLIFF.world, knowledge.policy) == -13
    shown = GreedyEpisode(game, seed=1)
    while not shown.over:
        shown.advance(100, 1.0)
    assert (shown.score, game.steps) == (-13, 13)


def test_rule_3_the_actor_goes_off_to_try_the_rest_and_says_so():
    game = game_of(CLIFF, "q-learning", epsilon=0)
    walk(game, PERFECT_WALK)
    game.drive(steps=1)
    assert game.position.last_action != 0
    assert "untried" in explain(CLIFF, game.run).move


def test_rule_3_ties_are_shown_as_ties():
    level = level_of("[rooms.a.machines]\nx = [{ ends = true }]\ny = [{ ends = true }]\nz = [{}]")
    game = game_of(level, "q-learning")
    walk(game, "xy")
    assert game.run.knowledge().policy.tolist() == [[0.5, 0.5, 0]]


def test_rule_3_what_the_actor_tells_apart_is_not_shown_as_a_tie():
    run = game_of(level_of("[rooms.a.machines]\nx = [{}]\ny = [{}]"), "q-learning", epsilon=0).run
    run.agent.q[0], run.agent.updates[0] = (-8, np.nextafter(-8, 0)), 1
    assert run.knowledge().policy[0].tolist() == run.probabilities(0).tolist() == [0, 1]


def test_rule_4_first_visit_is_of_the_pair():
    level = level_of(
        "gamma = 1\nmax_steps = 2\n[rooms.a.machines]\n"
        "pull = [{ reward = 1, cards = 999999 }, { ends = true }]\n"
        "other = [{ reward = 1, cards = 999999 }, { ends = true }]"
    )
    game = game_of(level, "mc")
    walk(game, ["pull", "pull"])
    assert (game.run.knowledge().q[0, 0], game.run.agent.updates[0, 0]) == (2, 1)
    game = game_of(level, "mc")
    walk(game, ["pull", "other"])
    assert game.run.knowledge().q[0].tolist() == [2, 1]


@pytest.mark.parametrize("learner", OFFLINE)
def test_rule_5_data_never_seen_is_not_worth_zero(learner):
    game = game_of(CLIFF, learner)
    assert "no data" in game.run.fit().note
    walk(game, PERFECT_WALK[:3])
    assert "No episode ends" in game.run.fit().note
    walk(game, PERFECT_WALK[3:])
    assert game.run.fit().coverage == 13 / 148
    assert np.nanmax(game.run.knowledge().q[CLIFF.world.starts[0]]) == pytest.approx(-13, abs=1e-3)


@pytest.mark.parametrize("learner", OFFLINE)
def test_rule_6_a_fit_stops_among_ties_and_on_a_policy_that_never_ends(learner):
    game = game_of(CLIFF, learner)
    walk(game, ["west"] * 3 + ["north"] * 6 + ["east"] * 12 + ["south"] * 3)
    fit = game.run.fit()
    assert fit.status == "converged"
    assert np.isfinite(fit.q).all()
    assert start_value(CLIFF.world, game.run.knowledge().policy) == -17


def test_rule_6_values_that_diverge_are_reported_and_never_nan():
    level = level_of("gamma = 0.99\n[rooms.a.machines]\npull = [{ reward = 1 }]")
    game = game_of(level, "sarsa-lambda", alpha=1, traces="accumulating", **{"lambda": 1})
    game.drive(steps=900)
    game.drive(steps=900)
    game.run.agent.q[0, 0] = np.nan
    game.drive(steps=2)
    assert game.run.knowledge().diverged
    assert "nan" not in " ".join(explain(level, game.run)[:4])


@pytest.mark.parametrize("learner", WATCHERS)
def test_rule_7_a_greedy_policy_that_never_ends_is_worth_minus_infinity(learner):
    game = game_of(CLIFF, learner)
    walk(game, ["north", "east", "west", "east", "west"])
    game.restart()
    assert train_run(game.run, Budget(steps=0)).greedy_value == -np.inf


@pytest.mark.parametrize("learner", WITH_ACTOR)
@pytest.mark.parametrize(("q", "temperature"), [([-100, -101], 0.01), ([90, 89.9], 0.1)])
def test_rule_8_boltzmann_is_stable(learner, q, temperature):
    level = level_of("[rooms.a.machines]\nx = [{}]\ny = [{}]")
    run = game_of(level, learner, actor="boltzmann", temperature=temperature).run
    run.agent.q[0], run.agent.updates[0] = q, 1
    odds = np.exp((q[1] - q[0]) / temperature)
    assert run.probabilities(0) == pytest.approx([1 / (1 + odds), odds / (1 + odds)])


@pytest.mark.parametrize("learner", EVERY)
def test_rule_9_one_seed_one_run_compiled_or_not_and_however_it_is_sliced(learner):
    world = level_of(MIXED).world
    actors = ACTORS if learner in WITH_ACTOR else [None]
    for actor in actors:
        settings = light(learner) | ({"actor": actor} if actor else {})
        whole = Run(world, learner, settings, 5, compile=Compile.AT_ONCE)
        sliced = Run(world, learner, settings, 5, compile=Compile.NEVER)
        returns = []
        for steps in 1, 2, 60, 1, 136:
            returns += sliced.play(steps).tolist()
            sliced.knowledge(), sliced.probabilities(1)  # as the screen would
        assert whole.play(200).tolist() == returns
        assert_same_run(whole, sliced)


def test_rule_9_any_number_of_threads():
    entrant, budget = Entrant("", REGISTRY["sarsa"], {}), Budget(episodes=20)
    alone, together = (
        [
            run.returns.tolist()
            for run in train_seeds(SeedBatch(CLIFF.world, entrant, budget, range(6)), threads=n)
        ]
        for n in (1, 4)
    )
    assert alone == together
    assert alone[0] != alone[1]


@pytest.mark.parametrize("learner", EVERY)
def test_rule_9_saved_and_resumed_mid_episode(learner, tmp_path):
    straight, resumed = (game_of(level_of(MIXED), learner, 3) for _ in range(2))
    straight.drive(steps=150)
    resumed.drive(steps=70)
    while not resumed.position.episode_steps:
        resumed.drive(steps=1)
    save_game(resumed, tmp_path / "half.hatter")
    resumed = load_game(tmp_path / "half.hatter", compile=Compile.NEVER)
    resumed.drive(steps=150 - resumed.steps)
    assert_same_run(straight.run, resumed.run)
    assert straight.score(learner).totals.tolist() == resumed.score(learner).totals.tolist()
    assert straight.history.moves().tolist() == resumed.history.moves().tolist()


@pytest.mark.parametrize("learner", EVERY)
def test_rule_10_only_real_machines_count(learner):
    """Every reward is negative, so a missing machine worth 0 would win any max."""
    level = level_of(
        'gamma = 0.5\n[rooms.a.machines]\ngo = [{ reward = -1, to = "b" }]\n[rooms.b.machines]\n'
        + "\n".join(f'{name} = [{{ reward = -1, to = "a" }}]' for name in "xyz")
    )
    for actor in ACTORS if learner in WITH_ACTOR else [None]:
        game = game_of(level, learner, alpha=0.5, actor=actor)
        game.drive(steps=1000 if learner == "mc" else 400)
        game.restart()
        assert game.run.agent.visits[0, 1:].sum() == 0
        assert game.run.probabilities(0).tolist() == pytest.approx([1])
        assert np.nanmax(game.run.knowledge().q[0]) == pytest.approx(
            -2, abs=0.01 + (learner == "mc")
        )


@pytest.mark.parametrize("learner", WATCHERS)
def test_rule_11_a_blocked_move_slips_like_any_other(learner):
    level = level_of("max_steps = 1\n[grid]\nmap = ['.S.G', '....']\nslip = 0.5")
    game = game_of(level, learner)
    walk(game, ["north"] * 400)
    reached = [level.world.state_names[s] for s in game.history.experience().next_state]
    shares = [reached.count(name) / 400 for name in ("r0c0", "r0c1", "r0c2")]
    assert shares == pytest.approx([0.25, 0.5, 0.25], abs=0.08)


@pytest.mark.parametrize("learner", WAITING)
def test_rule_12_the_update_waits_for_the_action_really_taken(learner, tmp_path):
    game = game_of(CLIFF, learner, alpha=1, n=1, **{"lambda": 0})
    start, above = (CLIFF.world.state_names.index(name) for name in ("r3c0", "r2c0"))
    game.run.agent.q[above] = -10, -20, -30, -40
    game.move("north")
    assert game.run.agent.q[start, 0] == 0
    assert "pending" in explain(CLIFF, game.run).note
    save_game(game, tmp_path / "pending.hatter")
    game.move("east")
    assert game.run.agent.q[start, 0] == -31

    handed_over = load_game(tmp_path / "pending.hatter", compile=Compile.NEVER)
    handed_over.drive(steps=1)
    assert handed_over.run.agent.q[start, 0] == -1 - 10 * (1 + handed_over.position.last_action)


@pytest.mark.parametrize("learner", WAITING)
def test_rule_12_the_next_action_is_drawn_before_the_update_and_at_a_cut(learner):
    level = level_of(
        "gamma = 0.5\nmax_steps = 2\n[rooms.a.machines]\nx = [{ reward = -8 }]\ny = [{}]"
    )
    game = game_of(level, learner, alpha=1, epsilon=0, n=1, **{"lambda": 0})
    game.run.agent.q[0] = 2, 1
    game.drive(steps=2)
    # Had Q(x) fallen to −7 first, the second step would have been y. At the cut, a′ is y.
    assert game.run.agent.visits[0].tolist() == [2, 0]
    assert game.run.agent.q[0].tolist() == [-8 + 0.5 * 1, 1]


@pytest.mark.parametrize("learner", WATCHERS)
@pytest.mark.parametrize("wrong", ["east", "west"], ids=["fall", "bump"])
def test_rule_3_a_move_that_only_went_wrong_is_not_greedy_while_others_are_untried(learner, wrong):
    game, start = game_of(CLIFF, learner), CLIFF.world.starts[0]
    game.move(wrong)
    game.restart()
    greedy = dict(
        zip(CLIFF.world.action_names[start], game.run.knowledge().greedy[start], strict=True)
    )
    assert greedy == {name: name != wrong for name in greedy}
    walk(game, [wrong, *PERFECT_WALK])
    assert train_run(game.run, Budget(steps=0)).greedy_value == -13


def test_rule_3_holds_after_catching_up_and_in_a_fit_of_a_file(tmp_path):
    game, start = game_of(CLIFF, "sarsa"), CLIFF.world.starts[0]
    game.move("east")
    game.choose("q-learning")
    assert game.run.knowledge().greedy[start].tolist() == [True, True, False, True]
    (path := tmp_path / "fall.csv").write_text(
        "state,action,reward,next_state,ended\nr3c0,east,-100,r3c0,false"
    )
    assert run_json("fit", "cliff", path)["policy"]["r3c0"] == ["north", "south", "west"]


@pytest.mark.parametrize(
    ("name", "wrong"), [("gym:CliffWalking-v1", [1]), ("random-walk", [0] * 3)]
)
def test_rule_3_holds_among_rooms(name, wrong):
    game = game_of(load_level(name), "q-learning")
    walk(game, wrong)
    assert not game.run.knowledge().greedy[game.position.last_state, wrong[-1]]

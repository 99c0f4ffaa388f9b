import threading

import numpy as np
import pytest

from hatter_tui.engine.history import History
from hatter_tui.errors import HatterError
from hatter_tui.experiments.score import MOST_POINTS, Score
from hatter_tui.game.controls import Controls
from hatter_tui.game.game import TOGETHER, YOU, Game
from hatter_tui.jit import Compile
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.evaluation import start_value
from tests.helpers import MIXED, PERFECT_WALK, assert_same_run, level_of, light, walk

CLIFF = load_level("cliff")


def greedy_value(game):
    return start_value(game.level.world, game.run.knowledge().policy)


def test_episodes_are_credited_to_whoever_played_them():
    game = Game(CLIFF)
    walk(game, PERFECT_WALK)
    game.move("north")
    returns = game.drive(episodes=3)
    assert game.score(YOU).recent.tolist() == [-13]
    assert game.score(TOGETHER).recent.tolist() == returns[:1].tolist()
    assert game.score("q-learning").recent.tolist() == returns[1:].tolist()


def test_an_action_that_is_not_there_changes_nothing():
    game = Game(CLIFF)
    for action in "nort", 4, -1:
        with pytest.raises(HatterError, match="no action"):
            game.move(action)
    assert game.steps == 0


@pytest.mark.parametrize("learner", ["mc", "sarsa", "lspi", "dyna-q"])
def test_a_learner_chosen_later_learns_from_the_play_so_far(learner):
    game, watcher = Game(CLIFF), Game(CLIFF, learner)
    walk(game, PERFECT_WALK), walk(watcher, PERFECT_WALK)
    assert game.unseen(learner, "mine") == 13
    game.choose(learner)
    assert greedy_value(game) == -13
    np.testing.assert_equal(game.run.knowledge().q, watcher.run.knowledge().q)


def test_switching_keeps_progress_and_the_position_and_repeats_no_lesson():
    game = Game(CLIFF)
    game.drive(steps=40)
    known, place = game.run.agent.q.copy(), game.position
    game.choose("sarsa", catch_up="all")
    assert game.run.agent.visits.sum() == 40
    assert (game.position.state, game.position.episode_return) == (
        place.state,
        place.episode_return,
    )
    game.choose("q-learning", catch_up="all")
    assert game.run.agent.q.tolist() == known.tolist()


def test_settings_change_live_and_keep_what_was_learned():
    game = Game(CLIFF, "n-step-sarsa", {"n": 8, "alpha": 1})
    walk(game, PERFECT_WALK[:3])
    game.choose("n-step-sarsa", {"n": 2})
    assert game.run.agent.updates.sum() == 3  # the old window was settled, not dropped
    game.choose("n-step-sarsa", {"initial_q": -7})
    assert sorted(set(game.run.agent.q[:-1].ravel())) == [-7, -3, -2, -1]
    with pytest.raises(HatterError):
        game.choose("sarsa", {"alpha": 3})
    assert game.run.learner.name == "n-step-sarsa"


def test_a_fresh_learner_repeats_the_seed_and_can_be_undone():
    game = Game(CLIFF, seed=4)
    returns = game.drive(episodes=3).tolist()
    known = game.run.agent.q.copy()
    game.fresh_learner(), game.fresh_learner()
    assert not game.run.agent.q.any()
    assert game.drive(episodes=2).tolist() == returns[:2]
    game.undo_fresh_learner()
    assert game.run.agent.q.tolist() == known.tolist()
    assert game.score("q-learning").episodes == 3


@pytest.mark.parametrize("learner", REGISTRY)
def test_a_learner_keeps_what_it_knows_when_the_level_is_edited(learner):
    game = Game(level_of(MIXED), learner, light(learner), compile=Compile.NEVER)
    game.drive(steps=60)
    game.restart()
    before = game.run.knowledge().q
    game.change_level(
        level_of(MIXED.replace("[rooms.a.", "[rooms.new.machines]\nx = [{}]\n[rooms.a."))
    )
    np.testing.assert_allclose(game.run.knowledge().q[1:], before)
    game.change_level(level_of(MIXED.replace('"c"', '"a"').partition("[rooms.c")[0]))
    game.drive(steps=30)
    assert game.steps == 90


@pytest.mark.parametrize("learner", ["q-learning", "lspi", "dyna-q"])
def test_a_learner_adapts_to_a_new_wall(learner):
    text = "gamma = 1\n[grid]\nmap = ['S.{}.G', '.....']"
    game = Game(level_of(text.format(".")), learner)
    game.drive(episodes=100)
    assert greedy_value(game) == -4
    game.change_level(level_of(text.format("#")))
    game.drive(episodes=200)
    assert greedy_value(game) == -6


def test_the_persons_moves_outlast_the_ring():
    game = Game(CLIFF)
    game.history = History(CLIFF.world, capacity=20)
    walk(game, [*PERFECT_WALK, "north"])
    game.drive(steps=100)
    past = game.history.experience()
    assert len(past.state) == 14 + 20
    assert past.cut[:14].tolist() == [False] * 13 + [True]
    policy = game.history.own_policy()
    assert policy[CLIFF.world.starts[0]].tolist() == [1, 0, 0, 0]
    assert policy[0].tolist() == [0.25] * 4


def test_watching_is_the_same_run_as_training():
    game, alone = Game(CLIFF, "sarsa", seed=2), Game(CLIFF, "sarsa", seed=2).run
    assert game.drive(episodes=3).tolist() == alone.play(episodes=3).tolist()
    assert_same_run(game.run, alone)


def test_a_score_is_thinned_to_exact_means_however_it_was_fed():
    returns = np.random.default_rng(0).normal(size=5000)
    whole, pieces = Score().after(returns), Score()
    for piece in np.split(returns, [1, 700, 701, 3333]):
        pieces = pieces.after(piece)
    episodes, means = pieces.curve()
    assert len(means) <= MOST_POINTS
    assert means.tolist() == whole.curve()[1].tolist()
    assert means == pytest.approx(returns.reshape(-1, 8).mean(axis=1))
    assert (episodes[-1], pieces.best) == (5000, returns.max())
    assert pieces.lately == pytest.approx(returns[-100:].mean())


def test_an_episode_that_spans_an_edit_is_nobodys_best():
    rich, plain = (level_of(f'[grid]\nmap = "S{tile}.G"') for tile in "T.")
    game = Game(rich)
    walk(game, ["east"] * 4)
    game.change_level(level_of('[grid]\nmap = "ST.G"\ntiles.T.reward = 1'))
    walk(game, ["east"] * 2)
    assert game.finished.player != YOU
    assert game.score(YOU).best is None
    game.change_level(plain)
    walk(game, ["east"] * 3)
    assert game.score(YOU).best == -3


def test_settings_follow_an_edited_level_unless_they_were_chosen():
    text = '[grid]\nmap = "S.G"\n[settings]\nepsilon = {0}\nalpha = {0}'
    game = Game(level_of(text.format(0.2)), "sarsa", {"alpha": 0.9})
    game.change_level(level_of(text.format(0.4)))
    assert (game.run.settings["epsilon"], game.run.settings["alpha"]) == (0.4, 0.9)


def test_a_run_of_episodes_outlasts_a_change_of_settings():
    controls, done = Controls(Game(CLIFF, compile=Compile.NEVER)), threading.Event()
    controls.on_change = lambda: controls.paused and done.set()
    controls.wake, start = lambda: None, controls.wake
    controls.finish(3)
    with controls.changing() as game:
        game.choose("sarsa", {"epsilon": 0.2})
    start()
    assert done.wait(30)
    controls.close()
    assert game.run.episodes == 3

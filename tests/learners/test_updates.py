"""Each rule on a few steps, against arithmetic done by hand or a plain version of the textbook."""

import numpy as np
import pytest

from hatter_tui.engine.run import Run
from hatter_tui.game.explain import explain
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.learners.actors import choose
from tests.helpers import MIXED, level_of, walk

LINE = level_of(
    """gamma = 0.5
    rooms.a.machines = { on = [{ reward = 1, to = "b" }], stay = [{ reward = 8 }] }
    rooms.b.machines = { on = [{ reward = 2, to = "c" }], stay = [{}] }
    rooms.c.machines = { on = [{ reward = 4, ends = true }], stay = [{}] }"""
)


def on_line(learner, **settings):
    game = Game(LINE, learner, settings, compile=Compile.NEVER)
    game.run.agent.q[1] = 6, 10
    return game


def test_q_learning_looks_at_the_best_action_and_explains_itself():
    game = on_line("q-learning", alpha=0.5)
    game.move("on")
    told = explain(LINE, game.run)
    assert told.move == "on in a (yours), paid 1"
    assert told.numbers == "Q(a, on) ← 0 + 0.5 × (1 + 0.5 × 10 − 0) = 3"


def test_expected_sarsa_averages_over_its_policy():
    game = on_line("expected-sarsa", alpha=1, epsilon=0.5)
    game.move("on")
    assert game.run.agent.q[0, 0] == 1 + 0.5 * (0.25 * 6 + 0.75 * 10)


def test_double_q_lets_one_table_choose_and_the_other_judge():
    found = set()
    for seed in range(8):
        game = Game(LINE, "double-q", {"alpha": 1}, seed, Compile.NEVER)
        first, second = game.run.tables().values()
        first[1], second[1] = (6, 10), (20, 4)
        game.move("on")
        found.add((first[0, 0], second[0, 0], game.run.agent.q[0, 0]))
    assert found == {(1 + 0.5 * 4, 0, 1.5), (0, 1 + 0.5 * 6, 2)}


def test_n_step_sarsa_finishes_its_last_updates():
    game = Game(LINE, "n-step-sarsa", {"alpha": 1, "n": 2}, compile=Compile.NEVER)
    game.run.agent.q[2, 0] = 16
    walk(game, ["on"] * 2)
    assert [(mark.state, mark.action) for mark in game.run.marks()[1]] == [(0, 0)]
    game.move("on")
    assert game.run.agent.q[:3, 0].tolist() == [1 + 0.5 * 2 + 0.25 * 16, 2 + 0.5 * 4, 4]


def test_n_past_the_episode_is_every_visit_monte_carlo():
    game = Game(LINE, "n-step-sarsa", {"alpha": "1/n", "n": 50}, compile=Compile.NEVER)
    walk(game, ["stay", "stay", "on", "on", "on"])
    assert game.run.agent.q[0].tolist() == [3, ((8 + 4 + 0.25 * 3) + (8 + 0.5 * 3)) / 2]


@pytest.mark.parametrize("learner", ["n-step-sarsa", "sarsa-lambda"])
def test_one_step_is_sarsa_step_for_step(learner):
    world = level_of(MIXED).world
    plain = Run(world, "sarsa", compile=Compile.NEVER)
    settings = {"n": 1} if learner == "n-step-sarsa" else {"lambda": 0}
    other = Run(world, learner, settings, compile=Compile.NEVER)
    for _ in range(300):
        plain.play(1), other.play(1)
        assert other.position == plain.position
        assert other.agent.q.tolist() == plain.agent.q.tolist()


@pytest.mark.parametrize("traces", ["replacing", "accumulating"])
def test_sarsa_lambda_matches_traces_over_the_whole_table(traces):
    settings = {"alpha": 0.2, "lambda": 0.9, "traces": traces}
    game = Game(LINE, "sarsa-lambda", settings, compile=Compile.NEVER)
    walk(game, ["stay", "stay", "on", "stay", "on", "on"] * 2)
    past, q, trace = game.history.experience(), np.zeros((4, 2)), np.zeros((4, 2))
    for s, a, r, s2, a2 in zip(*past[:4], np.roll(past.action, -1), strict=True):
        trace[s, a] = 1 + (trace[s, a] if traces == "accumulating" else 0)
        q += 0.2 * (r + 0.5 * q[s2, a2] - q[s, a]) * trace
        trace *= 0.5 * 0.9 * (s2 != 3)
    assert game.run.agent.q == pytest.approx(q)


def test_traces_that_have_faded_are_dropped():
    level = level_of(f"gamma = 1\n[grid]\nmap = 'S{'.' * 60}G'")
    game = Game(level, "sarsa-lambda", {"lambda": 0.5}, compile=Compile.NEVER)
    walk(game, ["east"] * 50)
    assert len(game.run.marks()[1]) == 13  # 0.5 ** 14 is under 1e-4


def test_actor_critic_moves_both():
    game = Game(LINE, "actor-critic", {"alpha": 0.5, "beta": 0.25}, compile=Compile.NEVER)
    game.move("stay")
    assert game.run.tables()["V"][0] == 4
    assert game.run.tables()["H"][0].tolist() == [-1, 1]
    assert game.run.probabilities(0)[1] == pytest.approx(1 / (1 + np.exp(-2)))


def test_dyna_q_plans_its_way_to_the_values_from_one_walk():
    game = Game(LINE, "dyna-q", {"alpha": 1, "planning": 50}, compile=Compile.NEVER)
    walk(game, ["on"] * 3)
    assert game.run.agent.q[:3, 0].tolist() == [3, 4, 4]


def test_rollouts_value_the_random_policy():
    level = level_of(
        """gamma = 1
        rooms.a.machines = { on = [{ to = "b" }], out = [{ reward = 3, ends = true }] }
        rooms.b.machines.good = [{ reward = 10, ends = true }]
        rooms.b.machines.bad = [{ reward = -10, ends = true }]"""
    )
    rollout = Run(level.world, "rollout", {"simulations": 2000}, compile=Compile.NEVER)
    rollout.play(1)
    assert rollout.agent.q[0].tolist() == pytest.approx([0, 3], abs=1)
    assert rollout.tables()["futures"][0].tolist() == [1000, 1000]

    search = Run(level.world, "mcts", {"simulations": 1000}, compile=Compile.NEVER)
    search.play(1)
    assert search.position.last_action == 0  # the tree sees that it can choose well later
    assert search.agent.q[0, 0] > 9
    assert search.tables()["futures"][0, 0] > 900


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"actor": "epsilon-greedy", "epsilon": 0.4}, [0.1, 0.4, 0.4, 0.1]),
        ({"actor": "epsilon-other", "epsilon": 0.4}, [0.2, 0.3, 0.3, 0.2]),
        ({"actor": "boltzmann", "temperature": 1 / np.log(2)}, [1 / 11, 4 / 11, 4 / 11, 2 / 11]),
        ({"actor": "boltzmann", "temperature": 0}, [0, 0.5, 0.5, 0]),
        ({"actor": "ucb", "c": 2}, [0, 0, 0, 1]),  # 2 + 2√(ln 100 / 4) = 4.15, against 3.77
    ],
)
def test_actors_draw_as_their_bars_say(settings, expected):
    run = Run(level_of(MIXED).world, "q-learning", settings)
    run.agent.q[1], run.agent.visits[1] = (1, 3, 3, 2), (32, 32, 32, 4)
    assert run.probabilities(1) == pytest.approx(expected)
    drawn = np.bincount([choose(run.agent, 1)[0] for _ in range(3000)], minlength=4) / 3000
    assert drawn == pytest.approx(expected, abs=0.03)


def test_monte_carlo_with_a_cut_learns_part_way_and_trusts_its_estimate_for_the_rest():
    game = Game("cliff", "mc", {"cut_after": 2, "alpha": 1, "initial_q": -7})
    game.move("north")
    assert not game.run.agent.updates.any()
    game.move("east")
    assert sorted(game.run.agent.q[game.run.agent.updates > 0]) == [-1 - 1 - 7, -1 - 7]


@pytest.mark.parametrize("features", ["tabular", "polynomial"])
def test_the_equations_shown_are_the_sums_over_the_samples_and_w_solves_them(features):
    game = Game("chain-walk", "lspi", {"features": features})
    game.drive(steps=400)
    fit, past = game.run.fit(), game.history.experience()
    of_state = np.eye(4) if features == "tabular" else np.vander([-1, -1 / 3, 1 / 3, 1], 3, True)

    def phi(states, actions):
        return np.array(
            [
                np.outer(of_state[s], np.eye(2)[a]).ravel()
                for s, a in zip(states, actions, strict=True)
            ]
        )

    now, then = (
        phi(past.state, past.action),
        phi(past.next_state, fit.q.argmax(axis=1)[past.next_state]),
    )
    a, b = fit.equations.block(list(np.ndindex(fit.weights.shape)))
    assert a == pytest.approx(now.T @ (now - 0.9 * then))
    assert b == pytest.approx(now.T @ past.reward)
    assert a @ fit.weights.ravel() == pytest.approx(b)

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.game.evaluator import route_of
from hatter_tui.game.game import Game
from hatter_tui.game.race import DEFAULT_SPEED, Race, first_racers, labelled
from hatter_tui.jit import Compile
from hatter_tui.learners.own_rule import load_rule
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.evaluation import start_value

CLIFF = load_level("cliff")


def raced(racers, steps, seed=0, compile=Compile.NEVER):
    race = Race(CLIFF, racers, seed, compile)
    race.line_up()
    while steps:
        steps -= race.play(steps)[0]
    return race.lanes


def test_the_showpiece_is_there_in_twenty_seconds():
    shown = 0
    for seed in range(100, 140):
        sarsa, q = raced(first_racers(CLIFF), 20 * DEFAULT_SPEED, seed, Compile.AT_ONCE)
        edge, detour = route_of(q.run), route_of(sarsa.run)
        value = start_value(CLIFF.world, q.run.knowledge().policy)
        on_the_edge = edge.ends and len(edge.outcomes) == 13 and value == -13
        safe = detour.ends and len(detour.outcomes) >= 15
        shown += on_the_edge and safe and sarsa.score.lately > q.score.lately
    assert shown >= 38


def test_a_lane_is_the_run_that_its_seed_gives():
    for lane in raced(first_racers(CLIFF), 700, seed=3):
        alone = Run(
            CLIFF.world, lane.entrant.learner, lane.entrant.settings, 3, compile=Compile.NEVER
        )
        assert alone.play(steps=700).sum() == lane.score.total
        assert np.array_equal(alone.agent.q, lane.run.agent.q)


def test_a_broken_rule_leaves_the_race_to_the_others(tmp_path):
    path = tmp_path / "rule.py"
    path.write_text("def update(q, step, alpha, gamma):\n    q[999, 0] = 1\n")
    game = Game(CLIFF, load_rule(path), compile=Compile.NEVER)
    race = Race(CLIFF, first_racers(CLIFF, game), compile=Compile.NEVER)
    race.line_up()
    for _ in range(4):
        race.play(10)
    assert "rule.py:2: IndexError" in race.lanes[2].trouble
    assert [lane.run.steps for lane in race.lanes] == [40, 40, 0]


def test_one_learner_twice_is_told_apart():
    _, racer = first_racers(CLIFF)
    racers = [racer, racer._replace(settings=racer.settings | {"epsilon": 0.3}), racer]
    labels = [each.label for each in labelled(racers, CLIFF)]
    assert labels == ["Q-learning #1", "Q-learning ε=0.3", "Q-learning #3"]

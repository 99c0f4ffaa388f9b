import pytest

from hatter_tui.game import rewind as module
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.rewind import Timeline
from hatter_tui.jit import Compile
from hatter_tui.learners.registry import REGISTRY
from tests.helpers import MIXED, assert_same_run, level_of, light


def played(learner, steps):
    """Three moves by the person, then the learner."""
    timeline = Timeline(Game(level_of(MIXED), learner, light(learner), 1, Compile.NEVER))
    for _ in range(min(3, steps)):
        timeline.move(0)
    drive(timeline, steps)
    return timeline


def drive(timeline, until, stride=17):
    while timeline.game.steps < until:
        timeline.advance(min(stride, until - timeline.game.steps), 10**9, 1.0)


@pytest.mark.parametrize("learner", REGISTRY)
def test_rewinding_and_going_on_equals_going_straight(learner):
    timeline, straight = played(learner, 80), played(learner, 80)
    for step in 79, 2, 41:
        timeline.go_to(step)
        assert_same_run(timeline.game.run, played(learner, step).game.run)
    timeline.go_to(80)
    assert_same_run(timeline.game.run, straight.game.run)
    timeline.go_to(33)
    drive(timeline, 80)
    assert_same_run(timeline.game.run, straight.game.run)
    assert timeline.game.history.moves().tolist() == straight.game.history.moves().tolist()
    assert timeline.game.score(learner).total == straight.game.score(learner).total


def test_going_on_with_another_move_drops_the_future():
    timeline = played("sarsa", 50)
    timeline.go_to(1)
    assert (len(timeline.game.history.own), timeline.last) == (1, 50)
    timeline.move(0, YOU)
    assert (len(timeline.game.history.own), timeline.last) == (2, 2)
    timeline.go_to(0)
    assert not timeline.game.run.agent.visits.any()


def test_rewinding_goes_back_over_a_change_of_learner_and_settings():
    timeline = played("q-learning", 20)
    timeline.interrupt()
    timeline.game.choose("mc", {"epsilon": 0.5})
    drive(timeline, 40)
    timeline.go_to(19)
    assert_same_run(timeline.game.run, played("q-learning", 19).game.run)
    timeline.go_to(30)
    assert (timeline.game.run.learner.name, timeline.game.run.settings["epsilon"]) == ("mc", 0.5)


def test_a_long_run_keeps_few_stages_and_all_of_its_latest_steps(monkeypatch):
    monkeypatch.setattr(module, "MOST_CHECKPOINTS", 20)
    monkeypatch.setattr(module, "MOST_MOVES", 1)
    timeline = played("q-learning", 3000)
    stages = timeline.stages()
    assert (len(stages), stages[0], stages[-1]) == (21, 0, 3000)
    timeline.go_to(2990)
    assert timeline.game.steps == 2990
    timeline.go_to(stages[10] - 1)
    assert stages[9] <= timeline.game.steps < stages[10]
    assert_same_run(timeline.game.run, played("q-learning", timeline.game.steps).game.run)
    timeline.go_to(timeline.game.steps + 1)
    assert timeline.game.steps == stages[10]

"""Students' learners with a memory, a choice and settings of their own, and their planners."""

import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.game.rewind import Timeline
from hatter_tui.jit import Compile
from hatter_tui.learners import sarsa_lambda
from hatter_tui.learners.own_planner import Planner
from tests.grading.submissions import DYNA, EXPECTED, MC, STUDENTS
from tests.helpers import FAULTS, MIXED, assert_same_run, level_of, run, run_json
from tests.ui.driving import opened


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.py").write_text(text, "utf-8")
        return tmp_path / "mine.py"

    return write


@pytest.mark.parametrize(
    ("file", "name"),
    [("double_q", "double-q"), ("sarsa_lambda", "sarsa-lambda"), ("monte_carlo", "mc")],
)
def test_a_students_learner_agrees_with_the_built_in_one(file, name, monkeypatch):
    """In a world with chance, endings and cuts. A built-in trace is dropped once it is tiny."""
    monkeypatch.setattr(sarsa_lambda, "LEAST_TRACE", 0.0)
    world, learners = level_of(MIXED).world, (api.load_rule(STUDENTS / f"{file}.py"), name)
    own, built_in = (Run(world, each, {"alpha": 0.2}, compile=Compile.NEVER) for each in learners)
    assert own.play(1000).tolist() == built_in.play(1000).tolist()
    np.testing.assert_allclose(own.agent.q, built_in.agent.q)


def test_reinforce_learns_by_its_own_choices():
    learned = api.train("random-walk", api.load_rule(STUDENTS / "reinforce.py"), episodes=400)
    assert learned.returns[:20].mean() < 0.8 < 0.9 < learned.returns[-100:].mean()


def test_the_starter_learns_the_same_compiled_or_not(tmp_path):
    run("new", "learner", path := tmp_path / "my.py")
    world, learner = api.load_level("cliff").world, api.load_rule(path)
    fast, slow = (Run(world, learner, compile=each) for each in (Compile.AT_ONCE, Compile.NEVER))
    fast.play(2000), slow.play(2000)
    assert_same_run(fast, slow)
    assert fast.kernel.fast
    assert fast.tables()["tries"].sum() == 2000
    assert api.train("cliff", learner, episodes=2000).greedy_value == -13


def test_its_settings_are_flags_and_sweeps(written):
    path = written(
        'SETTINGS = {"worth": 0.5}\ndef update(agent, step):\n'
        + "    agent.q[0, 0] = agent.settings.worth"
    )
    report = run_json("train", "cliff", "--learner", path, "--worth", 3, "--steps", 1)
    assert report["settings"]["worth"] == 3
    swept = run_json("compare", "cliff", path, "sarsa", "--worth", "1,2", "--steps", 5, "--runs", 1)
    labels = [each["label"] for each in swept["learners"]]
    assert labels == ["mine.py worth=1", "mine.py worth=2", "sarsa"]
    assert (
        "must be a number"
        in run("train", "cliff", "--learner", path, "--worth", "x", "--steps", 1).stderr
    )


@pytest.mark.parametrize("text", [MC, DYNA, (STUDENTS / "double_q.py").read_text("utf-8")])
def test_its_memory_is_saved_and_rewound(text, written, tmp_path):
    learner, save = api.load_rule(written(text)), tmp_path / "game.hatter"
    whole, part = (api.Game("casino", learner) for _ in range(2))
    whole.drive(steps=100)
    timeline = Timeline(part)
    while part.steps < 80:
        timeline.advance(80 - part.steps, 99, 1)
    timeline.go_to(45)
    api.save_game(part, save)
    api.save_game(api.load_game(save), save)  # by someone who lacks the file
    part = api.load_game(save, [learner])
    part.drive(steps=55)
    assert_same_run(whole.run, part.run)


def test_the_api_takes_a_function_or_a_class():
    def by_table(q, step, alpha, gamma):
        target = step.reward + gamma * q[step.next_state].max()
        q[step.state, step.action] += alpha * (target - q[step.state, step.action])

    class Counting:
        def __init__(self, q, settings):
            self.cuts = np.zeros_like(q)

        def update(self, agent, step):
            by_table(agent.q, step, agent.alpha, agent.gamma)

        def finish(self, agent, step):
            self.cuts[step.state, step.action] += not step.ended

    found = api.compare("casino", [by_table, Counting, "q-learning"], alpha=0.5, episodes=3, runs=2)
    assert len({tuple(each.curve.mean) for each in found}) == 1
    assert api.train("casino", Counting, episodes=3).tables["cuts"].sum() == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (EXPECTED + "def choose(agent, state): return 9", "choose must return an action"),
        (EXPECTED + "def choose(agent, state): pass", "choose must return an action"),
        (EXPECTED + "def finish(agent): pass", r"def finish\(agent, step\)"),
        (EXPECTED + "def memory(q, settings): return []", "memory must return a dict"),
        (EXPECTED + "    agent.count = 1", "mine.py:5: AttributeError: count cannot be set"),
        (EXPECTED + "SETTINGS = {'gamma': 1}", 'cannot be called "gamma"'),
        (EXPECTED + "SETTINGS = {'lambda': 2}", "lambda must be a number from 0 to 1"),
    ],
)
def test_mistakes_are_named(text, words, written):
    with pytest.raises(HatterError, match=words):
        api.train("cliff", api.load_rule(written(text)), steps=5)


def test_what_cannot_be_compiled_is_said_in_words_with_its_line(written):
    def refusal(path):
        slow = Run(api.load_level("cliff").world, api.load_rule(path), compile=Compile.AT_ONCE)
        slow.play(5)
        return slow.kernel.refusal

    words = "line 5 (E[step.state, step.action] = 1.0) changes a global array"
    assert words in refusal(FAULTS / "rule_that_cannot_compile.py")
    assert "steps is a list" in refusal(written(MC))


def test_a_rule_that_waits_for_an_end_that_never_comes_is_told_of_finish():
    learner = api.load_rule(FAULTS / "rule_that_waits_for_the_end.py")
    assert "needs finish(agent, step)" in api.train("casino", learner, episodes=2).note


async def test_a_saved_file_is_reloaded_and_keeps_what_it_learned(written):
    text = "def memory(q, s): return {'n': 0}\ndef update(agent, step):\n"
    text += "    agent.memory.n += 1\n    agent.q[step.state, step.action] = agent.memory.n"
    game = api.Game("cliff", api.load_rule(written(text)), compile=Compile.NEVER)
    async with opened(game) as user:
        await user.press("up")
        written(text + " +")
        await user.sees("mine.py:4: SyntaxError")
        written(text + " * 100")
        await user.sees("Reloaded mine.py")
        await user.press("up", "u", "U")
    assert sorted(game.run.agent.q[game.run.agent.q != 0]) == [1, 200]


def test_a_students_value_iteration_solves(tmp_path):
    run("new", "planner", starter := tmp_path / "my.py")
    for path in STUDENTS / "value_iteration.py", starter:
        report = run_json("solve", "four-by-three", "--method", path)
        assert (report["start_value"], report["method"]) == (
            pytest.approx(0.705, abs=5e-4),
            path.name,
        )
    wrong = api.solve("cliff", lambda world: [0] * world.n_states)
    assert wrong.error_bound == 14


async def test_a_students_planner_steps_in_the_lab():
    game = api.Game("cliff", compile=Compile.NEVER)
    async with opened(game, planner=Planner(STUDENTS / "value_iteration.py")) as user:
        await user.sees("● value_iteration.py")
        await user.press("n")
        await user.sees("Sweep 1:", "yours")
        await user.press("f")
        await user.sees("The start is worth -13")


def test_a_class_keeps_its_count_through_new_settings_and_a_save(tmp_path):
    class Counting:
        def __init__(self, q, settings):
            self.settings, self.count = settings, 0

        def update(self, agent, step):
            self.count += 1

    game = api.Game("cliff", Counting)
    game.drive(steps=3)
    game.choose(Counting, {"initial_q": 1})
    game.drive(steps=4)
    api.save_game(game, tmp_path / "game.hatter")
    again = api.load_game(tmp_path / "game.hatter", [Counting])
    assert again.run.agent.memory.scratch.count == 7

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.game.game import Game
from hatter_tui.game.rewind import Timeline
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.writing import save_game
from hatter_tui.jit import Compile
from hatter_tui.learners import program, rule_runner
from hatter_tui.learners.own_rule import load_rule
from hatter_tui.levels.load import load_level
from tests.helpers import FAULTS, assert_same_run, run, run_json

CLIFF = load_level("cliff")
Q_LEARNING = """\
def update(q, step, alpha, gamma):
    target = step.reward + gamma * max(q[step.next_state])
    q[step.state, step.action] += alpha * (target - q[step.state, step.action])
"""


@pytest.fixture
def rule(tmp_path):
    def write(text):
        (tmp_path / "mine.py").write_text(text)
        return tmp_path / "mine.py"

    return write


def test_a_compiled_rule_matches_the_built_in_one_until_it_leaves_its_table(rule):
    stray = "    if q[step.state, step.action] < -10000:\n        q[step.state, 9] = 0\n"
    own = Run(CLIFF.world, load_rule(rule(Q_LEARNING + stray)), compile=Compile.AT_ONCE)
    built_in = Run(CLIFF.world, "q-learning")
    assert own.play(3000).tolist() == built_in.play(3000).tolist()
    assert own.kernel.fast
    assert own.agent.q.tolist() == built_in.agent.q.tolist()

    own.agent.q[35] = -1e9  # the cell above the goal
    with pytest.raises(HatterError, match=r"mine.py:5: IndexError.*\n +q\[step.state, 9\] = 0"):
        own.play(3000)
    assert 3000 <= own.steps < 3100


def test_dividing_by_zero_is_an_error_when_compiled_too(rule):
    learner = load_rule(rule(Q_LEARNING + "    q[0, 0] = alpha / step.action\n"))
    with pytest.raises(HatterError, match=r"mine.py:4: ZeroDivisionError"):
        Run(CLIFF.world, learner, compile=Compile.AT_ONCE).play(100)


def test_an_on_policy_rule_waits_for_the_next_action(rule):
    text = Q_LEARNING.replace("max(q[step.next_state])", "q[step.next_state, step.next_action]")
    own = Run(CLIFF.world, load_rule(rule(text)), compile=Compile.NEVER)
    assert own.play(1500).tolist() == Run(CLIFF.world, "sarsa").play(1500).tolist()


def test_a_rule_that_cannot_be_compiled_runs_interpreted_and_says_so(rule):
    path = rule("seen = {}\n" + Q_LEARNING + "    seen[step.state] = True\n")
    result = run("train", "cliff", "--learner", path, "--steps", 31000)
    assert result.exit_code == 0
    assert "could not be compiled, so it ran interpreted" in result.stderr
    assert "31,000" in result.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def update(q, step\n", "mine.py:1: SyntaxError"),
        ("x = 1\nimport nothing_of_the_kind\n", "mine.py:2: ModuleNotFoundError"),
        ("raise SystemExit(0)", "mine.py:1: SystemExit"),
        ("def update(q): pass", "must have a function"),
        ("def update(q, step, alpha, gamma):\n    step.rewrd\n", "mine.py:2: AttributeError"),
    ],
)
def test_mistakes_come_with_their_line(rule, text, message):
    result = run("train", "cliff", "--learner", rule(text), "--steps", 5)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_save_never_runs_the_file_that_it_names(rule, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    learner = load_rule(rule(Q_LEARNING))
    game = Game(CLIFF, learner, compile=Compile.NEVER)
    game.drive(steps=50)
    save_game(game, "game.hatter")
    rule("open('ran', 'w')\n" + Q_LEARNING)

    opened = load_game("game.hatter")
    assert opened.run.agent.q.tolist() == game.run.agent.q.tolist()
    with pytest.raises(HatterError, match="open the save with --learner"):
        opened.drive(steps=1)
    assert not (tmp_path / "ran").exists()

    resumed = load_game("game.hatter", [learner], Compile.NEVER)
    resumed.drive(steps=50), game.drive(steps=50)
    assert resumed.run.agent.q.tolist() == game.run.agent.q.tolist()


def test_a_rule_that_only_returns_its_value_is_told_so(rule):
    path = rule("def update(q, step, alpha, gamma):\n    return step.reward\n")
    assert "Q never changed" in run("train", "cliff", "--learner", path, "--steps", 9).stdout


def test_a_next_action_that_was_not_waited_for_cannot_be_used(rule):
    path = rule("def update(q, step, alpha, gamma):\n    q[0, 0] = q[step[3], step[4]]\n")
    assert "mine.py:2: IndexError" in run("train", "cliff", "--learner", path, "--steps", 9).stderr


DRAWING = "import random\nimport numpy as np\n{top}\n" + Q_LEARNING + "    q[0, 0] += {draw}\n"
STATEFUL = {
    "globals": (FAULTS / "rule_with_globals.py").read_text(),
    "numpy": (FAULTS / "rule_with_randomness.py").read_text(),
    "random": DRAWING.format(top="", draw="random.random()"),
    "generator": DRAWING.format(top="rng = np.random.default_rng()", draw="rng.random()"),
    "constant": DRAWING.format(top="BIAS = np.random.rand()", draw="BIAS"),
}


@pytest.mark.parametrize("text", STATEFUL.values(), ids=STATEFUL)
def test_a_seed_gives_the_same_run_alone_and_among_others(rule, text):
    train = "train", "cliff", "--learner", rule(text), "--steps", 300
    together = run_json(*train, "--runs", 4)["runs"]
    assert together[3] == run_json(*train, "--seed", 3)["runs"][0]
    assert together[3]["q"] != together[2]["q"]


@pytest.mark.parametrize("text", STATEFUL.values(), ids=STATEFUL)
def test_rewinding_takes_globals_and_chance_back_too(rule, text):
    learner = load_rule(rule(text))
    rewound, straight = (Game(CLIFF, learner, compile=Compile.NEVER) for _ in range(2))
    timeline = Timeline(rewound)
    while rewound.steps < 90:
        timeline.advance(90 - rewound.steps, 99, 1.0)
    timeline.go_to(40)
    straight.drive(steps=40)
    assert_same_run(rewound.run, straight.run)


def test_numpys_chance_is_the_same_compiled_and_leaves_the_callers_alone(rule):
    draws = "random() random_sample() rand() randint(7) uniform(1,2) randn() normal(1,2)".split()  # noqa: SIM905
    assert {each.partition("(")[0] for each in draws} == program.PORTABLE
    draw = " + ".join(f"np.random.{each}" for each in draws)
    learner = load_rule(rule(f"import numpy as np\n{Q_LEARNING}    q[0, 0] += {draw}\n"))
    runs = [Run(CLIFF.world, learner, compile=mode) for mode in (Compile.AT_ONCE, Compile.NEVER)]
    before = np.random.get_state()[1].copy()
    for each in runs:
        each.play(200)
    assert runs[0].kernel.fast
    assert_same_run(*runs)
    assert (np.random.get_state()[1] == before).all()


def test_a_comparison_tells_files_apart_and_goes_on_past_broken_ones(rule, tmp_path):
    (unreadable := tmp_path / "typo.py").write_text("def update(")
    first, second = FAULTS / "first/agent.py", FAULTS / "second/agent.py"
    files = first, unreadable, rule(Q_LEARNING + "    1 / 0\n"), second
    result = run("compare", "cliff", *files, "--episodes", 1, "--runs", 2, "--json")
    report = json.loads(result.stdout)
    assert [each["label"] for each in report["learners"]] == [str(first), str(second)]
    assert [each["label"] for each in report["failed"]] == [str(unreadable), "mine.py"]
    assert f"{second}: Q never changed" in result.stderr
    assert "mine.py:4: ZeroDivisionError" in result.stderr
    assert result.exit_code == 2


def test_q_never_changed_is_said_of_a_rule_that_cannot_be_compiled_too(rule):
    path = rule("def update(q, step, alpha, gamma):\n    while False:\n        pass\n")
    notes = run("compare", "maximization-bias", path, "--episodes", 800, "--runs", 4).stderr
    assert "could not be compiled" in notes
    assert "Q never changed" in notes


ENDLESS = {
    "while": (FAULTS / "endless_rule.py").read_text(),
    "swallowed": Q_LEARNING + "    for _ in iter(lambda: step.ended, False):\n"
    "        try: q[0, 0] += 0\n        except: pass\n",
    "asleep": Q_LEARNING + "    if step.ended: __import__('time').sleep(3)\n",
}


@pytest.mark.parametrize("text", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_rule_is_stopped_and_the_game_is_kept(rule, text, tmp_path, monkeypatch):
    monkeypatch.setattr(rule_runner, "LONGEST_UPDATE", 0.5)
    game = Game(CLIFF, load_rule(rule(text)), compile=Compile.NEVER)
    with pytest.raises(HatterError, match=r"mine.py:\d: This was still running"):
        game.drive(episodes=99)
    save_game(game, tmp_path / "game.hatter")
    twin = Game(CLIFF, compile=Compile.NEVER)
    twin.drive(steps=game.steps)
    assert load_game(tmp_path / "game.hatter").run.agent.q.tolist() == twin.run.agent.q.tolist()
    twin.drive(steps=1)
    assert twin.finished.at_step == game.steps + 1


def test_a_rule_that_could_loop_for_ever_is_never_compiled():
    own = Run(CLIFF.world, load_rule(FAULTS / "endless_rule.py"), compile=Compile.AT_ONCE)
    own.play(3)
    assert "while loop on line 3" in own.refusal


@pytest.mark.skipif(os.name == "nt", reason="Ctrl+C is sent as a signal")
def test_ctrl_c_stops_an_endless_rule(rule):
    path = rule(Q_LEARNING + "    print('in', flush=True)\n    while True: pass\n")
    command = [sys.executable, "-m", "hatter_tui", "train", "cliff", "--steps", "9", "--learner"]
    with subprocess.Popen([*command, path], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_file_may_define_a_dataclass(rule):
    top = "from __future__ import annotations\nimport dataclasses\n"
    text = f"{top}@dataclasses.dataclass\nclass Tally:\n    steps: int = 0\n{Q_LEARNING}"
    assert len(Run(CLIFF.world, load_rule(rule(text)), compile=Compile.NEVER).play(episodes=1)) == 1

import pytest

from hatter_tui.engine.gears import Compile
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.game.game import Game
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.writing import save_game
from hatter_tui.learners.own_rule import load_rule
from hatter_tui.levels.load import load_level
from tests.helpers import run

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
    assert own.gears.fast
    assert own.mind.q.tolist() == built_in.mind.q.tolist()

    own.mind.q[35] = -1e9  # the cell above the goal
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
    assert opened.run.mind.q.tolist() == game.run.mind.q.tolist()
    with pytest.raises(HatterError, match="open the save with --learner"):
        opened.drive(steps=1)
    assert not (tmp_path / "ran").exists()

    resumed = load_game("game.hatter", [learner], Compile.NEVER)
    resumed.drive(steps=50), game.drive(steps=50)
    assert resumed.run.mind.q.tolist() == game.run.mind.q.tolist()


def test_a_rule_that_only_returns_its_value_is_told_so(rule):
    path = rule("def update(q, step, alpha, gamma):\n    return step.reward\n")
    assert "Q never changed" in run("train", "cliff", "--learner", path, "--steps", 9).stdout


def test_a_next_action_that_was_not_waited_for_cannot_be_used(rule):
    path = rule("def update(q, step, alpha, gamma):\n    q[0, 0] = q[step[3], step[4]]\n")
    assert "mine.py:2: IndexError" in run("train", "cliff", "--learner", path, "--steps", 9).stderr

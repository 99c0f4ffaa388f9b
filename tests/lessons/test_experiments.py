import numpy as np
import pytest

from hatter_tui import api
from hatter_tui.errors import HatterError
from hatter_tui.lessons.checking import check_lesson
from hatter_tui.lessons.claims import Claim
from hatter_tui.lessons.experiments import learning
from hatter_tui.lessons.lesson_run import LessonRun
from hatter_tui.lessons.reading import load_lesson
from tests.helpers import PERFECT_WALK
from tests.lessons.writing import EVERY_KIND, facts_of, saved

COIN = """
[levels.coin]
gamma = 0.5
max_steps = 4
rooms.a.machines = { win = [{ reward = 1 }], lose = [{ reward = 0 }] }
"""


def test_watching_changes_no_fact(tmp_path):
    lesson = load_lesson(saved(tmp_path, EVERY_KIND))
    watched, unwatched = LessonRun(lesson), LessonRun(lesson)
    for page in lesson.pages[1:]:
        *before, last = watched.frames(page)
        assert before and all(frame.facts is None for frame in before)
        assert last.facts == unwatched.facts(page)


def test_training_is_the_engines_own(tmp_path):
    facts = facts_of(tmp_path, 'run = "train"\nepisodes = 50\nruns = 3\ncast.sarsa = {}')
    runs = [api.train("cliff", "sarsa", episodes=50, seed=seed) for seed in range(3)]
    returns = np.array([run.returns for run in runs])
    assert facts["sarsa.mean"] == pytest.approx(returns.mean())
    assert facts["sarsa.lately"] == pytest.approx(returns[:, 40:].mean())
    assert facts["sarsa.value"] == runs[0].greedy_value
    # A step costs 1 and a fall 100.
    falls = (-returns.sum() - sum(run.steps for run in runs)) / 99
    assert facts["sarsa.falls"] == pytest.approx(falls / 3)


def test_prediction_is_the_engines_own(tmp_path):
    page = 'run = "predict"\nepisodes = 9\nruns = 4\ncast.td0 = {}'
    facts = facts_of(tmp_path, page, "random-walk")
    expected = api.predict("random-walk", "td0", episodes=9, runs=4)
    for measure in "error", "bias", "deviation":
        assert facts[f"td0.{measure}"] == pytest.approx(getattr(expected, measure)[-1])


def test_a_trembling_plan_loses_what_arithmetic_says(tmp_path):
    facts = facts_of(tmp_path, f'run = "solve"\nepsilon = 0.2\n{COIN}', "coin")
    assert facts["best.first"] == "win"
    assert (facts["best.value"], facts["best.score"]) == pytest.approx((0.9 / 0.5, 0.9 * 4))


def test_a_fit_takes_the_persons_own_walk(tmp_path):
    text = 'level = "cliff"\n[[page]]\nrun = "play"\npolicy = "random"\n'
    text += '[[page]]\nrun = "fit"\npolicy = "yours"\ncast.lspi = {}'
    sitting = LessonRun(load_lesson(saved(tmp_path, text)))
    play, fit = sitting.lesson.pages
    for name in ["east", "west", *PERFECT_WALK]:  # a fall and a bump first
        sitting.play(play).move(play.level.world.action_names[0].index(name))
    facts = sitting.facts(fit)
    assert (facts["lspi.samples"], facts["lspi.played"], facts["lspi.value"]) == (15, -114, -13)


def test_a_claim_that_is_luck_fails_the_check(tmp_path):
    page = 'level = "coin"\n[[page]]\nrun = "play"\npolicy = "random"\n'
    score = facts_of(tmp_path, page.partition("]]\n")[2] + COIN, "coin")["you.score"]
    claim = f'claims = [{{ that = "you.score", is = {score} }}]'
    [verdict] = check_lesson(load_lesson(saved(tmp_path, page + claim + COIN)), 20)[0].verdicts
    assert verdict.on_own_seed and verdict.held < 18 and not verdict.holds


@pytest.mark.parametrize(
    ("relation", "other", "holds"),
    [
        ("is", 0.3, True),
        ("above", 0.3, False),
        ("at_most", 0.3, True),
        ("above", "a.endless", True),
        ("at_least", "a.unknown", False),
    ],
)
def test_claims_allow_for_rounding_and_nothing_else(relation, other, holds):
    facts = {"a.sum": 0.1 + 0.2, "a.endless": -np.inf, "a.unknown": np.nan}
    assert Claim("a.sum", relation, other, 1).holds(facts) is holds


@pytest.mark.parametrize(
    ("limit", "words"), [("MOST_UPDATES", "stopped"), ("MOST_BYTES", "memory")]
)
def test_a_run_stops_at_its_limits(tmp_path, monkeypatch, limit, words):
    monkeypatch.setattr(learning, limit, 1000)
    with pytest.raises(HatterError, match=words):
        facts_of(tmp_path, 'run = "train"\ncast.sarsa = {}')

import pytest

from hatter_tui.campaign.attempts import Coach, Reward, Teach
from hatter_tui.campaign.checking import check_stop, wins_trial
from hatter_tui.campaign.progress import WONDERLAND, best_win, note_win, stops_won
from hatter_tui.campaign.reading import load_campaign
from hatter_tui.campaign.schema import CHALLENGES
from hatter_tui.errors import HatterError
from hatter_tui.jit import Compile
from tests.helpers import run

STOPS = {stop.title: stop for stop in load_campaign(WONDERLAND).stops}
COACH = """[[stop]]
title = "One"
challenge = "coach"
level = "casino"
settings = { epsilon = 0 }
tune = ["epsilon"]
steps = 5000
answer = { epsilon = 0.5 }
"""


@pytest.mark.parametrize("title", STOPS)
def test_a_good_answer_wins_and_doing_nothing_does_not(title):
    found = check_stop(STOPS[title])
    assert (found.answer, found.nothing) == (1, 0)


def test_wonderland_has_each_kind_of_challenge_and_all_its_words():
    assert {stop.challenge for stop in STOPS.values()} == set(CHALLENGES)
    assert all(stop.idea and stop.text and stop.hint and stop.explain for stop in STOPS.values())


def test_a_treat_that_can_be_had_again_is_gamed():
    attempt = Reward(STOPS["Mind the Roses"])
    attempt.place((0, 5), 5)
    trial = attempt.trial(Compile.WHEN_WORTH_IT)
    trial.run_to_end()
    assert trial.scores == [-100] * 5  # the level's 100 steps, and none of the treats
    assert "It games your reward" in attempt.verdict_of(trial).words


def test_rewards_go_only_where_they_can_be_paid_and_only_so_many():
    attempt = Reward(STOPS["Mind the Roses"])
    with pytest.raises(HatterError, match="Nobody can step there"):
        attempt.place((1, 3), 5)
    attempt.place((0, 0), 5)
    attempt.place((0, 1), 5)
    with pytest.raises(HatterError, match="All 2 are placed"):
        attempt.place((0, 2), 5)
    attempt.place((0, 0), 5)
    attempt.place((0, 1), -5)
    assert attempt.placed == {(0, 1): -5}


def test_a_move_that_was_taken_back_teaches_nothing():
    attempt = Teach(STOPS["Tweedledum's Notebook"])
    for action in 1, 1, 2:
        attempt.move(action)
    assert wins_trial(attempt)
    attempt.undo()
    assert not wins_trial(attempt)
    for _ in range(50):
        attempt.move(0)
    assert attempt.game.steps == attempt.stop.moves


def test_a_coach_is_offered_only_what_may_be_tuned():
    assert [list(each.settings) for each in Coach(STOPS["The Edge of the Cliff"]).offered()] == [
        ["alpha"]
    ] * 4


def test_the_best_win_is_kept():
    stop = STOPS["Show It the Way"]
    assert (best_win(stop), stops_won()) == (None, (0, len(STOPS)))
    for moves in 14, 12, 13:
        note_win(stop, -moves)
    assert (best_win(stop), stops_won()) == (-12, (1, len(STOPS)))


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("", "", 0, "the answer wins, and doing nothing loses"),
        ("epsilon = 0.5", "epsilon = 0", 1, "the answer loses"),
        ("steps = 5000", "target = 1", 1, "doing nothing wins"),
        ("epsilon = 0.5", "alpha = 0.5", 1, "alpha, which cannot be tuned"),
        ("answer = { epsilon = 0.5 }", "", 1, "no answer"),
        ('"coach"', '"couch"', 2, ':3: challenge must be "stars"'),
        ('"casino"', '"casnio"', 2, ':4: There is no level "casnio". Did you mean "casino"?'),
        ('["epsilon"]', '["epsilom"]', 2, ':6: No learner here has "epsilom". Did you mean'),
        ('tune = ["epsilon"]', "", 2, "needs something to choose"),
        ("steps = 5000", 'learner = "sarsaa"', 2, ":7: There is no learner"),
        ("steps = 5000", "moves = 3", 2, ':7: Unknown key "moves"'),
        ("steps = 5000", f'text = "{"tea " * 80}"', 2, "280 characters at most"),
        ("epsilon = 0 }", "epsilon = 7 }", 2, ":5: epsilon must be"),
        ('title = "One"', "", 2, "needs a title"),
        ("[[stop]]", COACH + "[[stop]]", 2, "Another stop has this title"),
        ("[[stop]]", "", 2, "no campaign"),
    ],
)
def test_a_teachers_file_is_checked(tmp_path, old, new, status, words):
    (path := tmp_path / "mine.toml").write_text(COACH.replace(old, new, 1))
    result = run("campaign", path, "--check")
    assert result.exit_code == status
    assert words in result.stdout + result.stderr

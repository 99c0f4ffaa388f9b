"""Playing and watching simulated levels in the app."""

import pytest

from hatter_tui.game import personal_bests, preferences
from hatter_tui.ui.boards import clock
from tests.ui.driving import new_game, opened


@pytest.fixture
def in_turns(monkeypatch):
    monkeypatch.setattr(clock, "REST", 0)
    preferences.turn(preferences.IN_TURNS, True)


async def test_time_runs_from_the_first_key_and_a_push_holds_on_the_hill():
    async with opened(game := new_game("mountain-car", "sarsa"), size=(80, 24)) as user:
        await user.sees("a key starts the clock", "🍵")
        await user.press("left")
        await user.until(lambda: game.steps >= 4)
        await user.press("p")
        await user.sees("a key starts the clock")
        assert set(game.history.experience().action) == {0}
        assert not user.app.screen.clock.running


async def test_a_tap_is_one_push_on_the_trolley():
    async with opened(game := new_game("pendulum", "lspi")) as user:
        await user.press("right")
        await user.until(lambda: game.steps >= 2)
        assert game.history.experience().action[:2].tolist() == [2, 1]


async def test_the_hill_is_won_turn_by_turn_and_the_best_is_kept(in_turns):
    async with opened(game := new_game("mountain-car", "sarsa")) as user:
        while not game.finished and game.position.point[0] < 0.45:
            game.move(2 * (game.position.point[1] > 0))
        while not game.finished:
            await user.press("right")
        await user.sees("Tea is served!", "★★")
        assert personal_bests.best(game.level).score == -game.steps
        await user.press("left")  # it only shows where the next episode starts
        await user.until(lambda: "Tea is served!" not in user.text)
        assert not game.position.episode_steps


async def test_the_panels_are_true_of_features(in_turns):
    async with opened(game := new_game("mountain-car", "q-learning")) as user:
        await user.press("A", "right")
        await user.sees("8 of 648", "Q(s, right) ← 0 + 0.5 × (-1 + 1 × 0 − 0) = -0.5", "tile 8:")
        for key, words in ("v", "its best moves"), ("v", "how far an update"), ("v", "the 1 step"):
            await user.press(key)
            await user.sees(words)
        await user.press("u")
        await user.sees("Rewound")
        assert not game.run.linear.weights.any()


@pytest.mark.parametrize(
    ("level", "keys", "words"),
    [
        ("pendulum", "x", "A peek at the exact"),
        ("pendulum", "B", "Blind play needs"),
        ("pendulum", "a 1", "programming lab needs"),
        ("gym:CartPole-v1", "left u", "no rewind"),
    ],
)
async def test_what_cannot_work_says_why(level, keys, words):
    async with opened(new_game(level, "sarsa")) as user:
        await user.press(*keys.split())
        await user.until(lambda: any(words in each.message for each in user.app._notifications))


async def test_the_offline_lab_fits_falls_and_simulates_the_policy():
    async with opened(new_game("pendulum", "lspi")) as user:
        await user.press("a", "f")
        await user.sees("LSPI rbf 3 scores 3,000 ± 0 steps", "bump(")


async def test_a_duel_has_the_same_start_and_is_won_by_lasting(in_turns):
    async with opened(new_game("pendulum", "lspi")) as user:
        await user.press("d")
        await user.sees("Whoever lasts longer wins")
        duel = user.app.screen.duel
        assert duel.you.path[0].tolist() == duel.rival.path[0].tolist()
        while not duel.you.over:
            await user.press("left")
        await user.until(lambda: duel.over)
        assert duel.lead == len(duel.you.outcomes) - len(duel.rival.outcomes)

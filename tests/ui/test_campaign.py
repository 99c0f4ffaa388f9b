import pytest

from hatter_tui.campaign.progress import stops_won
from hatter_tui.levels.load import load_level
from hatter_tui.ui.duel import blind
from tests.ui.driving import PERFECT_WALK, new_game, opened

RIVERBANK = ("up", *["right"] * 4, "down", "right", "right", "down", *["right"] * 4, "up")


async def at_stop(user, number, idea):
    await user.sees("The White Rabbit", "0 of 17 won")
    await user.press(*["down"] * (number - 1), "enter")
    await user.sees(idea, "h hint")


async def test_a_stop_is_lost_and_won_and_the_picker_remembers():
    async with opened(size=(80, 24)) as user:
        await user.press("C")
        await at_stop(user, 1, "Tea is reward")
        await user.press(*["left"] * 10, *RIVERBANK)
        await user.sees("Not yet", "14 of your 24 moves were best")
        assert stops_won()[0] == 0
        await user.press("enter", *RIVERBANK)
        await user.sees("Won!", "★★★", "Tea 11")
        await user.press("enter")
        await user.sees("Five Strange Teapots", "pull 0 of 30")
    async with opened(("campaign",)) as user:
        await user.sees("✓ The White Rabbit", "1 of 17 won")
        await user.press("escape")
        await user.sees("Campaign 1/17")


async def test_a_coach_changes_a_setting_and_the_pupils_pass():
    async with opened(("campaign",), size=(80, 24)) as user:
        await at_stop(user, 5, "A learner must explore")
        await user.press("space", "space")
        await user.sees("0 of 5 pupils passed", "tried only")
        await user.pilot.press("l", *"0.9", "enter")
        await user.sees("epsilon 0.9")
        await user.press("space", "space")
        await user.sees("5 of 5 pupils passed", "Won!")
        assert stops_won()[0] == 1


async def test_a_reward_is_gamed_and_a_penalty_is_not():
    async with opened(("campaign",)) as user:
        await at_stop(user, 6, "It learns what you pay for")
        await user.press("up", "1", "space", "space")
        await user.sees("It games your", "+5")
        await user.press("1", "down", *["right"] * 2, "2", "space", "space")
        await user.sees("Won!", "placed 1 of 2")


async def test_a_finished_lesson_keeps_its_tick(home):
    (home / "lessons").mkdir(parents=True)
    (home / "lessons/mine.toml").write_text(
        'title = "Brief"\nlevel = "cliff"\n[[page]]\ntext = "Hello"\n'
    )
    async with opened(("lessons",)) as user:
        await user.press("up", "enter")
        await user.sees("Hello")
        await user.press("enter")
        await user.sees("✓ Brief")
    async with opened(("lessons",)) as user:
        await user.sees("✓ Brief")


async def test_blind_play_shows_only_what_was_met(monkeypatch):
    monkeypatch.setattr(blind, "usual_steps", lambda world: 27)
    async with opened(new_game("cliff"), size=(80, 24)) as user:
        await user.press("B")
        await user.sees("step 0 of 27", "pours 26", "not met yet")
        assert not any(secret in user.text for secret in ("🍵", "≈", "cliff -100"))
        await user.press("right")
        await user.sees("cliff -100")
        assert "🍵" not in user.text
        await user.press(*PERFECT_WALK * 2)
        await user.sees("explored 14 steps, tea -87", "exploited 13 steps, tea 13")
        await user.press("y")
        assert user.app.clipboard.startswith("Hatter cliff · blind, 27 steps · won -74 to")


@pytest.mark.parametrize(("level", "secrets"), [("windy", "wind"), ("frozen-lake", "slips")])
async def test_blind_play_hides_wind_and_slips(level, secrets):
    async with opened(("blind", load_level(level))) as user:
        await user.sees("not met yet")
        assert secrets not in user.text
        assert "↑↑" not in user.text


async def test_a_deal_is_opened_by_its_number_and_its_result_is_copied():
    async with opened() as user:
        await user.pilot.press("D", "down", *"42", "enter")
        await user.sees("Casino, deal 42", "You are driving")
        await user.until(lambda: user.session.solution)
        await user.press(*"1" * 30)
        await user.sees("y copies it")
        await user.press("y")
        score = user.session.game.finished.score
        assert user.app.clipboard.startswith("Hatter casino-42 · ")
        assert f"tea {score:.0f} (par " in user.app.clipboard
        await user.pilot.press("D", "right", "down", "7", "down", "right", "enter")
        await user.sees("Maze 7", "Blind")


async def test_the_cards_seen_are_kept_for_the_next_try():
    async with opened(("campaign",)) as user:
        await at_stop(user, 3, "Reward can come later")
        await user.press(*"1" * 30)
        await user.sees("Not yet")
        await user.press("enter")
        await user.sees("pull 0 of 30")
        assert user.app.screen.board.scene.seen.sum() == 30


async def test_a_hint_lies_under_the_board_and_comes_by_itself_after_two_losses():
    async with opened(("campaign",), size=(80, 24)) as user:
        await at_stop(user, 5, "A learner must explore")
        await user.press("h")
        await user.sees("Hint: The feast")
        await user.press("h", "space", "space")
        await user.sees("h gives a hint")
        await user.press("space", "space")
        await user.sees("Not yet", "Hint: The feast")

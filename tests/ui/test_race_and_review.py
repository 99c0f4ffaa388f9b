import asyncio

from hatter_tui.game import personal_bests
from hatter_tui.game.evaluator import Evaluator
from hatter_tui.game.game import Game
from hatter_tui.learners.own_rule import load_rule
from hatter_tui.levels.load import load_level
from hatter_tui.ui.kinds.rooms.cards import stack_of
from hatter_tui.ui.race.screen import RaceScreen
from tests.ui.driving import PERFECT_WALK, new_game, opened


async def too_fast_to_read(user, game):
    user.app.push_screen(RaceScreen(game.level, game))
    await user.sees("Standings", "2 Q-learning")
    return user.app.screen.race


async def reviewing(user, game):
    evaluator = Evaluator(game.level.world)
    user.app.open("review", game, evaluator)
    await user.sees("Costliest moves")
    evaluator.close()


def played(level, moves):
    game = new_game(level)
    while not game.finished:
        game.move(moves[game.steps % len(moves)])
    return game


async def test_a_race_runs_pauses_and_takes_new_learners():
    game = new_game("cliff")
    personal_bests.note(game.level, -15, 2)
    async with opened(game, size=(80, 24)) as user:
        race = await too_fast_to_read(user, game)
        await user.sees("your best")
        await user.press("p")
        await user.sees("paused")
        await asyncio.sleep(0.2)
        steps = race.lanes[0].run.steps
        await user.press("n")
        await user.sees(f"step {steps + 1:,} ")
        await user.press("greater_than_sign")
        await user.sees("Lane 3")
        await user.press("enter")
        await user.sees("3 Expected SARSA")
        await user.press("less_than_sign", "D")
        await user.until(lambda: [lane.run.seed for lane in race.lanes] == [1, 1])
        await user.press("escape")
        await user.sees("You")
        assert user.session.game.steps == 0


async def test_a_race_is_repeated_over_seeds_despite_a_broken_rule(tmp_path):
    (path := tmp_path / "rule.py").write_text(
        "def update(q, step, alpha, gamma):\n    q[999, 0] = 1\n"
    )
    game = Game(load_level("cliff"), load_rule(path))
    async with opened(game) as user:
        await too_fast_to_read(user, game)
        await user.sees("out of the race")
        await user.press("M")
        await user.sees("100 seeds")
        async with asyncio.timeout(120):
            while user.app.screen.worker.busy:
                await asyncio.sleep(0.05)
        await user.sees("learning: SARSA", "policy: Q-learning", "-13.00", "rule.py:2")


async def test_a_fall_is_reviewed_and_a_duel_is_won():
    game = played("cliff", ["east", "north", *["east"] * 11, "south"])
    async with opened(game, size=(80, 24)) as user:
        await reviewing(user, game)
        await user.sees("score -113", "par -13", "☆☆☆", "r3c0: east loses 100.", "13 of 14 moves")
        await user.sees("falls, back to the start")
        assert personal_bests.best(game.level) == (-113, 0)
        await user.press("d")
        await user.sees("with fewer it gets lost", "Your move")
        await user.press(*["less_than_sign"] * 3)
        await user.sees("practised for 1 episode, as you have", "Your move")
        await user.press(*PERFECT_WALK)
        await user.sees("You win by")
        await user.press("enter")
        await user.sees("30 episodes to your 1")
        await user.press("escape", "j")
        await user.until(lambda: hasattr(user.app.screen, "session"))
        assert user.session.game.level.source.stem == "gridworld"


async def test_the_casino_turns_its_cards_over_only_when_asked():
    game = played("casino", [0])
    async with opened(game) as user:
        await reviewing(user, game)
        await user.sees("Cards face down", "A clue", "you pulled pepper", "★☆☆")
        scene = user.app.screen._board.scene
        assert not (scene.face_up or scene.figures)
        assert not any(secret in user.text for secret in ("richest", "V*", "Q*"))
        assert user.text.count("key") == 1  # on the board, and not as the better machine
        await user.press("x")
        await user.sees("Why not the richest machine?", "you, richest", "★☆☆")
        await user.press("up")
        await user.sees("treacle, pays 2.1 more than teapot", "6× +7 kitchen")


async def test_a_duel_keeps_a_noisy_machines_mean_secret():
    game = new_game("bandit")
    async with opened(("duel", game)) as user:
        await user.until(lambda: user.app.screen.duel)
        await user.press("4")
        paid = user.app.screen.duel.you.paid
        assert stack_of(user.app.screen.board.scene, 0, 3).mean == paid != 4


async def test_a_clue_does_not_blame_the_best_machine_for_the_last_pull():
    game = new_game("casino")
    while not game.finished:
        game.move([1, 2, 1, 2][game.position.state])
    async with opened(game) as user:
        await reviewing(user, game)
        await user.sees("with only 1 pull left, teapot lost")
        assert "Another machine there is better" not in user.text

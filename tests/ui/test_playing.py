import numpy as np

from hatter_tui.game.controls import Driver
from hatter_tui.learners.own_rule import load_rule
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.ui.play import held_key
from tests.ui.driving import PERFECT_WALK, new_game, opened


async def test_one_good_walk_is_scored_and_then_retraced():
    game = new_game("cliff", alpha=0.5)
    async with opened(game) as user:
        await user.sees("The Cliff", "You are driving", "Aim: reach", "space hand over")
        await user.press("up", "A")
        await user.sees("north from r3c0 (yours), paid -1", "0 + 0.5 × (-1 + 1 × 0 − 0) = -0.5")
        await user.press(*PERFECT_WALK[1:])
        await user.sees("You scored -13 (par -13)")
        await user.press("g")
        await user.sees("The greedy policy scored -13")
        assert game.steps == 13


async def test_a_fall_is_shown_and_can_be_rewound():
    game = new_game("cliff")
    async with opened(game, (80, 24)) as user:
        await user.press("right")
        await user.sees("💥", "(yours, fell), paid -100", "1 fall by you")
        learned = game.run.agent.q.copy()
        await user.press("u")
        await user.sees("step 0 of 1", "0 falls")
        assert not game.run.agent.updates.any()
        await user.press("U")
        assert np.array_equal(game.run.agent.q, learned)
        await user.press("u", "8")
        assert (game.steps, game.position.episode_return) == (1, -1)


def test_a_held_key_stops_at_the_end_of_an_episode(monkeypatch):
    key = held_key.HeldKey()

    def runs_on(at, name, over):
        monkeypatch.setattr(held_key.time, "monotonic", lambda: at)
        return key.runs_on(name, over)

    assert not runs_on(10.0, "down", False)
    assert [runs_on(at, "down", True) for at in (10.5, 10.53, 10.56)] == [True] * 3
    assert not runs_on(10.9, "down", True)
    assert not runs_on(10.91, "up", True)


async def test_a_round_of_the_casino_by_key_and_mouse(monkeypatch):
    monkeypatch.setattr(held_key, "GAP", 60)
    game = new_game("casino")
    async with opened(game, (80, 24)) as user:
        await user.sees("Casino", "Hall of Doors", "Tea Party", "teapot", "Board")
        assert "Q*" not in user.text
        await user.click("cake")
        await user.sees("cake in Hall of Doors (yours)")
        await user.press("right", "right", "down")
        assert (game.steps, game.position.last_action) == (2, 1)
        await user.press("9", *"1" * 31)
        assert game.steps == 30
        await user.sees(f"You scored {game.score('you').best:.0f}")
        await user.press("x")
        await user.sees("cards face up", "Q*", "pays 7.4")
        await user.press("b")
        await user.sees("The solved policy is driving")
        await user.press("D", "enter")
        await user.until(lambda: user.session.game is not game)
        await user.sees("Casino", "You are driving")


async def test_every_learner_takes_control_and_gives_it_back():
    game = new_game("casino")
    particular = {"lspi": "coverage", "fqi": "iteration", "double-q": "Q2", "mcts": "Futures"}
    particular |= {"actor-critic": "critic's V", "sarsa-lambda": "with a trace"}
    async with opened(game) as user:
        await user.press(*["plus"] * 4)
        for name, learner in REGISTRY.items():
            few = {"simulations": 5} if "simulations" in learner.settings else {}
            user.session.change(lambda game, name=name, few=few: game.choose(name, few))
            await user.press("space")
            await user.until(lambda name=name: name in game.runs and game.runs[name].steps > 1)
            await user.sees(f"{learner.title} is driving", particular.get(name, ""))
            await user.press("1")
            await user.sees("You are driving")
        assert len(game.history.own) == 0
        await user.press("1")
        await user.until(lambda: len(game.history.own) == 1)


async def test_step_finish_speed_and_a_fresh_learner():
    game = new_game("casino")
    async with opened(game) as user:
        await user.press("n")
        await user.sees("paused")
        assert game.steps == 1
        await user.press("f")
        await user.sees("paused", "round 2")
        await user.pilot.press("F", "x", "enter")
        await user.sees("Type a whole number")
        await user.press("backspace", "3", "enter")
        await user.sees("paused", "round 5")
        await user.click("Exact")
        await user.sees("its plan", "of places")
        assert game.steps == 120
        await user.press(*["plus"] * 12)
        await user.sees("turbo")
        learned = game.run.agent.q.copy()
        await user.press("R")
        assert not game.run.agent.updates.any()
        await user.press("u")
        assert np.array_equal(game.run.agent.q, learned)
        await user.press(*["left_square_bracket"] * 3, "right_square_bracket")
        await user.sees("step 108 of 120")
        await user.click("Rewound")
        await user.sees("step 0 of 120")


async def test_the_dialog_changes_settings_live_and_switches_learner():
    game = new_game("cliff")
    async with opened(game, (80, 24)) as user:
        await user.pilot.press("up", "l", "tab", "tab", "7", "enter")
        await user.sees("epsilon must be a number from 0 to 1")
        await user.pilot.press("backspace", "1", "enter")
        await user.until(lambda: game.run.settings["epsilon"] == 1)
        await user.pilot.press("escape", "l", "down")
        await user.sees("catch up on", "on-policy")
        await user.press("enter")
        await user.until(lambda: game.run.learner.name == "sarsa")
        assert game.run.agent.visits.sum() == game.runs["q-learning"].agent.visits.sum() == 1
        await user.press("up", "A")
        await user.sees("pending")


async def test_views_inspecting_and_panels_leave_the_player_alone():
    game = new_game("cliff")
    async with opened(game, (80, 24)) as user:
        for name in ("arrows", "values", "Q per action", "visits", "best policy", "error", "plain"):
            await user.press("v")
            await user.sees(f"Board: {name}")
        await user.press("i", "right")
        await user.sees("r3c1 cliff, pays -100, sends you to a start")
        await user.press("escape", "A", "tab", *["up"] * 3, "pageup")
        await user.sees("r1c11")
        await user.press("escape")
        await user.click("Choices")
        await user.sees("chances (π) in r3c0")
        assert game.steps == 0
        await user.press("up")
        assert game.steps == 1


async def test_an_error_in_a_students_rule_pauses_with_its_line(tmp_path):
    path = tmp_path / "rule.py"
    path.write_text("def update(q, step, alpha, gamma):\n    q[step.state, 99] = 1\n")
    async with opened(new_game("cliff", load_rule(path))) as user:
        await user.press("up")
        await user.sees("Trouble")
        await user.press("space")
        await user.sees("paused", "IndexError")
        assert "rule.py:2" in user.session.controls.trouble
        assert user.session.controls.driver is Driver.LEARNER


async def test_a_noisy_machine_shows_what_it_paid_and_not_its_mean():
    game = new_game("bandit")
    async with opened(game) as user:
        await user.press("1", "1")
        await user.sees(f"pays {game.position.episode_return / 2:.1f}", "2× ≈")


async def test_a_divergence_is_said_and_never_shown_as_nan(tmp_path):
    path = tmp_path / "rule.py"
    path.write_text(
        "def update(q, step, alpha, gamma):\n    q[step.state, step.action] = 1e999 * 0\n"
    )
    async with opened(new_game("casino", load_rule(path)), (80, 24)) as user:
        await user.press("f", "v", "v")
        await user.sees("paused", "diverged")
        assert "nan" not in user.text


async def test_an_outgrown_evaluation_says_so(monkeypatch):
    async with opened(new_game("cliff")) as user:
        await user.press("n", "x")
        await user.sees("its plan", "of places")
        monkeypatch.setattr(user.session.evaluator, "ask", lambda run: None)
        monkeypatch.setattr(user.session.evaluator, "_runs", ())
        await user.press("n")
        await user.sees("at step 1: ", "updating…")


async def test_after_a_fall_no_arrow_points_over_the_edge_and_pi_is_explained():
    async with opened(new_game("cliff"), size=(80, 24)) as user:
        await user.press("right")
        await user.sees("-100")
        assert "▸" not in user.text
        await user.press(*PERFECT_WALK, "A")
        await user.sees("▸-1", "Untried moves start at 0, so look best")


async def test_at_speed_every_frame_shows_one_moment(monkeypatch):
    async with opened(new_game("casino")) as user:
        screen, game = user.app.screen, user.session.game
        monkeypatch.setattr(type(user.session), "too_fast_to_read", True)
        monkeypatch.setattr(type(screen.board), "repaint", lambda board: game.drive(steps=1))
        for screen.frames in range(40):  # the learner plays on while each frame is drawn
            screen.draw(everything=False)
            table = "".join(text for line in screen.panels["left"]._lines for text, _ in line)
            assert f"›{game.level.world.state_names[screen.board.scene.player]}" in table


async def test_a_pull_too_many_does_not_hide_the_review():
    async with opened(new_game("casino")) as user:
        await user.press(*"1" * 30, "2")
        await user.sees("w reviews it")
        await user.press("enter")
        await user.sees(" Review ", "Your round")


async def test_a_stray_click_does_not_stop_play():
    async with opened(new_game("casino")) as user:
        await user.click("ladle")
        await user.sees("Inspect")
        await user.click("bottle")
        assert user.session.game.steps == 1
    async with opened(new_game("cliff")) as user:
        await user.click("≈")
        await user.press("up")
        assert user.session.game.steps == 1


async def test_panels_arrive_when_they_have_something_to_show():
    async with opened(new_game("cliff")) as user:
        await user.press("up", "right")
        await user.sees("r3c0", "r2c0", "›r2c1", "now rates that move -1")
        assert not any(each in user.text for each in ("r2c2", "Choices", "Tea in each", *"εαγπ"))
        await user.press("n")
        await user.sees(
            "Choices",
            "Trying untried moves (3 of 148)",
            "r2c1 (Q) learns from",
            "It got -1 and expects 0 more",
        )
        assert "Tea in each" not in user.text
        await user.pilot.press("F", "3", "enter")
        await user.sees("Tea in each episode")


async def test_one_key_shows_every_panel_and_is_remembered():
    for keys, shown in (["A"], True), ([], True), (["A"], False), ([], False):
        async with opened(new_game("cliff")) as user:
            await user.press(*keys)
            await user.sees("Cup of tea", *["Choices", "Tea in each", "exact answer"] * shown)
            assert ("Choices" in user.text) == shown


async def test_help_explains_the_panel_in_focus_or_all_in_view():
    async with opened(new_game("cliff")) as user:
        await user.press("question_mark")
        await user.sees("Board: The world", "Cup: Your tea", "Q-table: The learner's notes")
        await user.press("escape", "tab", "tab", "question_mark")
        await user.sees("Q-table: The learner's notes")
        assert "Cup: Your tea" not in user.text


async def test_a_search_and_a_fit_show_what_is_particular_to_them():
    async with opened(new_game("cliff", "mcts", simulations=30, depth=5)) as user:
        await user.press("n")
        await user.sees("30 from r3c0", "the tree that it has just grown", "└ ")
    async with opened(new_game("cliff", "lspi")) as user:
        await user.press(*PERFECT_WALK, "A")
        await user.click("A w = b")
        await user.sees("of its 13 weights")
        row = next(line for line in user.text.splitlines() if "↑:r3c0" in line)
        assert row.partition("↑:r3c0")[2].replace("│", " ").split() == [
            "1",
            "-1",
            "0",
            "-13.0=",
            "-1",
        ]


async def test_a_fit_with_no_ending_yet_shows_no_huge_values():
    async with opened(new_game("cliff", "lspi")) as user:
        await user.press("up", "right", "down", "A")
        await user.sees("▸?", "no ending yet")
        assert "100k" not in user.text

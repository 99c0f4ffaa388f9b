import threading
from contextlib import asynccontextmanager

import numpy as np
import pytest

from hatter_tui.experiments.experience_csv import read_experience
from hatter_tui.game.controls import Driver
from hatter_tui.levels.load import load_level
from hatter_tui.ui.labs import opening
from hatter_tui.ui.labs.screen import LabScreen
from tests.ui.driving import PERFECT_WALK, new_game, opened


async def press(user, *keys):
    """And wait for the work that each key asks for."""
    for key in keys:
        await user.press(key)
        if isinstance(screen := user.app.screen, LabScreen):
            await user.until(lambda: not screen.model.task)


async def answer(user, text):
    await user.until(lambda: hasattr(user.app.focused, "value"))
    user.app.focused.value = str(text)
    await press(user, "enter")


@asynccontextmanager
async def in_lab(level, lab=None, size=(120, 36), moves=()):
    async with opened(new_game(level), size) as user:
        await user.press(*moves)
        controls = user.app.screen.controls
        user.app.open("labs", user.app, controls.game.level, controls, lab)
        model = user.app.screen.model
        await user.until(lambda: model.ready)
        await user.sees("paused")
        yield user, model


async def test_value_iteration_spreads_a_step_a_sweep_and_its_policy_then_drives():
    async with in_lab("cliff") as (user, model):
        controls = user.app.screen.controls
        await press(user, "n", "n", "n")
        assert sorted(set(model.dp.values)) == [-3, -2, -1]
        await user.sees("Sweep 3", "1 × (-1 + 1 × -2)")
        await press(user, "plus", "plus", "space")
        await user.sees("The start is worth -13", "paused")
        await user.until(lambda: not user.app.screen.awake)
        await press(user, "b")
        assert controls.driver is Driver.SOLVED
        await user.sees("The solved policy is driving")


async def test_the_solved_policy_opens_a_game_where_there_is_none():
    async with opened() as user:
        user.app.open("labs", user.app, load_level("cliff"))
        await user.sees("spreads the values")
        await press(user, "b")
        await user.sees("The solved policy is driving")


async def test_evaluation_moves_only_values_and_improvement_only_the_policy():
    async with in_lab("four-by-three", size=(80, 24)) as (user, model):
        await press(user, "m")
        uniform = model.dp.policy.copy()
        await press(user, "f")
        values = model.dp.values.copy()
        assert values.any()
        assert (model.dp.policy == uniform).all()
        await press(user, "n")
        await user.sees("Improvement 1")
        assert (model.dp.values == values).all()
        assert (model.dp.policy != uniform).any()


async def test_a_cell_is_backed_up_by_hand_and_keeps_its_sign_under_the_cursor():
    async with in_lab("cliff") as (user, model):
        await press(user, "enter")
        await user.sees("mean(-1, -1, -100, -1)")
        await user.sees("-25.8")
        await press(user, "I")
        await user.sees("north, south, west")
        assert model.dp.values.sum() == -1
        await press(user, "right", "enter")
        await user.sees("Nobody ever stands there")


async def test_the_mouse_picks_a_state_a_tab_and_a_lab():
    async with in_lab("cliff", size=(80, 24)) as (user, _):
        await press(user, "n", "n")
        await user.click("-1.00")
        await user.click("Picked")
        await user.sees("r2c11", "V* -1")
        await user.click("Offline")
        await user.sees("No data yet")


async def test_prediction_nears_the_known_values_and_splits_its_error():
    async with in_lab("random-walk", "prediction") as (user, model):
        assert model.now.exact == pytest.approx(np.arange(1, 6) / 6)
        await press(user, *["plus"] * 8, "space")
        await user.until(lambda: model.now.episodes > 500)
        await press(user, "space")
        for method in 0, 2:
            assert model.now.values(method) == pytest.approx(np.arange(1, 6) / 6, abs=0.12)
        await press(user, "r", "number_sign")
        await user.until(lambda: hasattr(user.app.focused, "value"))
        user.app.focused.value = "8"
        await user.press("enter")
        for _ in range(20):  # the compiler may be cold
            await user.pilot.pause(0 if model.now.study else 1)
        await user.sees("error² = bias² + spread², 8 seeds", "the least bias")
        averaging, constant = model.now.study[:2]
        assert averaging.deviation[-1] < constant.deviation[-1]


async def test_prediction_follows_the_persons_policy_with_new_settings():
    async with in_lab("cliff", "prediction", moves=PERFECT_WALK) as (user, model):
        await press(user, "P", "end", "enter")
        await user.sees("Under your own policy the start is worth exactly -13")
        await press(user, "l", "down", "tab")
        await answer(user, "2")
        await user.sees("alpha must be")
        await answer(user, "0.5")
        await user.sees("α 0.5")
        await press(user, "n")
        start = model.world.starts[0]
        assert [model.now.values(method)[start] for method in (0, 1)] == [-13, -6.5]


@pytest.mark.parametrize(
    ("level", "first", "degrees_more", "then"),
    [
        ("diverging-fit", "diverging", 1, "FQI poly 2"),
        ("poor-features", "LSPI poly 2", 2, "LSPI poly 4"),
    ],
)
async def test_one_key_shows_a_fit_fail_and_more_features_mend_it(level, first, degrees_more, then):
    async with in_lab(level, size=(80, 24)) as (user, model):
        await press(user, "f")
        await user.sees(first)
        assert model.trial.greedy.value < 0.4 * model.solution.start_value
        await press(user, *["greater_than_sign"] * degrees_more)
        await user.sees(first, then)
        assert model.trial.greedy.value == pytest.approx(model.solution.start_value)


async def test_fits_are_stepped_through_and_outlast_the_screen():
    async with in_lab("chain-walk") as (user, model):
        await press(user, "f")
        assert model.trial.stage.knowledge.greedy.argmax(axis=1).tolist() == [1, 1, 0, 0]
        await press(user, "k", "k")
        await user.sees("φ = x · 2 of 3", "x^2")
        assert model.trial.feature[1] == pytest.approx([-1, -1 / 3, 1 / 3, 1])
        await press(user, "m", "k")
        await user.sees("none in use", "a Q for each pair")
        await press(user, "n", "n")
        await user.sees("FQI exact · iteration 2 of")
        assert model.trial.stage.knowledge.q.max() == pytest.approx(1.8, abs=0.03)
        await press(user, "1", "escape")
        controls = user.app.screen.controls
        user.app.open("labs", user.app, controls.game.level, controls, "offline")
        await user.sees("LSPI poly 2", "FQI exact")


async def test_own_moves_are_saved_only_with_leave_to_replace_and_load_again(tmp_path):
    path = tmp_path / "walk.csv"
    path.write_text("precious")
    async with in_lab("cliff", "offline", moves=PERFECT_WALK) as (user, model):
        await press(user, "P", *["down"] * 4, "enter")
        await user.sees("From your moves", "13 of 148 pairs")
        for reply in "n", "y":
            assert path.read_text() == "precious"
            await press(user, "ctrl+s")
            await answer(user, path)
            await user.sees("Replace the file?")
            await press(user, reply)
        await user.sees("Saved 13 steps")
        user.app.clear_notifications()  # which would cover what comes next, for five seconds
        assert read_experience(path, model.level).reward.tolist() == [-1] * 13
        await press(user, "P", "end", "enter")
        await answer(user, tmp_path / "missing.csv")
        await user.sees("There is no file")
        await answer(user, path)
        await press(user, "f")
        await user.sees("From walk.csv", "really earns -13")
        path.write_text("state,action,reward,next_state,ended\n[red],east,1,r0c0,false\n")
        await press(user, "P", "end", "enter")
        await answer(user, path)
        await user.sees("[red]")
        assert len(model.trials) == 1


async def test_slow_work_lets_keys_through_and_is_cancelled():
    async with in_lab("cliff") as (user, model):

        def endless():
            while not threading.Event().wait(0.01):
                model.progress(0.5)

        model.work("Dawdling", endless)
        await user.press("v")
        await user.sees("Dawdling", "Q per action")
        await user.press("escape")
        await user.until(lambda: not model.busy)
        assert isinstance(user.app.screen, LabScreen)


async def test_a_level_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(opening, "MOST_STATES", 10)
    async with opened(new_game("cliff")) as user:
        user.app.open("labs", user.app, load_level("cliff"))
        await user.sees("has 37 states")
        assert not isinstance(user.app.screen, LabScreen)


async def test_a_small_window_shows_every_value_and_every_q():
    async with in_lab("gridworld", size=(80, 24)) as (user, model):
        await press(user, "m", "n", "n")
        await user.sees(*(f"{value:.2f}" for value in model.dp.values))
        await press(user, "v")
        await user.sees("Q per action", "of 5×5")


async def test_improving_by_hand_says_what_became_of_v():
    async with in_lab("gridworld") as (user, _):
        await press(user, "enter", "I")
        await user.sees("V goes from -0.5 to 0, its best Q", "← max Q")


async def test_methods_that_tie_have_no_winner():
    async with in_lab("cliff", "prediction") as (user, model):
        await press(user, "P", "down", "enter", "number_sign")
        await answer(user, 2)
        await user.sees("none clearly has the least spread")
        assert model.now.policy_name == "optimal"


async def test_your_moves_follow_the_game():
    async with in_lab("cliff", "offline", moves=("up", "up")) as (user, model):
        await press(user, "P", "down", "down", "down", "down", "enter", "f")
        await user.sees("From your moves", "2 steps")
        await press(user, "escape", "right", "a")
        await user.sees("3 steps")
        await user.until(lambda: model.trial and model.trial.fit.samples == 3)


async def test_a_second_enter_does_not_replace_a_file(tmp_path):
    (path := tmp_path / "data.csv").write_text("mine")
    async with in_lab("cliff", "offline") as (user, _):
        await press(user, "f", "ctrl+s")
        await answer(user, path)
        await press(user, "enter")
        await user.sees("Replace the file?")
        assert path.read_text() == "mine"

import threading

import pytest

from hatter_tui.lessons.catalogue import find_lesson
from hatter_tui.lessons.reading import load_lesson
from hatter_tui.ui.lessons import state
from tests.lessons.writing import EVERY_KIND, saved
from tests.ui.driving import PERFECT_WALK, opened


@pytest.fixture(autouse=True)
def no_compiling_ahead(monkeypatch):
    monkeypatch.setattr(state, "warm_up", lambda page: None)


def taking(path):
    return opened(("lessons", (path, load_lesson(path))), size=(80, 24))


async def to_the_result(user):
    if user.app.screen.state.phase is state.Phase.RUNNING:
        user.app.screen.state.playback.hurry()
    await user.sees(" Result ")


async def test_a_clicker_alone_gets_through_a_lesson(tmp_path):
    async with taking(saved(tmp_path, EVERY_KIND)) as user:
        await user.sees("Only [b]words[/b] and {braces}.")
        for number in range(2, 8):
            await user.press("pagedown")
            await user.sees(f"page {number} of 7")
            await user.press("pagedown")
            await to_the_result(user)
        await user.sees("steps, worth -4.")
        await user.press("pagedown")
        await user.sees("✓ Small")


async def test_playing_guessing_and_paging_back():
    async with taking(find_lesson("cliff")) as user:
        await user.sees("Walk it")
        await user.press("right", *PERFECT_WALK)
        await user.sees("That walk scored -113 in 14 steps")
        await user.press("pagedown")
        await user.click("Yes: it is next to")
        await user.sees("✗ Not so", "0 of 1 right", "-13 at the start")
        await user.press("pageup", "3", "down")
        await user.click("No, it is worth more")
        await user.press("pagedown")
        await user.sees("✗ Not so", "0 of 1 right")  # an answer that was shown stands
        await user.press("pageup", "pageup")
        await user.sees("That walk scored -113")
        await user.press("r")
        await user.sees("score 0 · step 0")


async def test_a_run_that_belies_its_words_says_so(tmp_path):
    text = 'level = "cliff"\n[[page]]\nrun = "solve"\nclaims = [{ that = "best.value", is = -12 }]'
    async with taking(saved(tmp_path, text)) as user:
        await user.press("pagedown")
        await user.sees("it is not true that best.value is", "-12")


async def test_paging_cancels_a_long_run(tmp_path):
    text = 'level = "cliff"\n[[page]]\nrun = "train"\nepisodes = 100000\n'
    async with taking(saved(tmp_path, text + "cast.sarsa = { epsilon = 1 }")) as user:
        await user.press("pagedown")
        await user.sees(" Running ")
        threads = [each for each in threading.enumerate() if each.name == "Playback"]
        await user.press("pageup")
        await user.sees("run it")
        for each in threads:
            each.join(30)
        assert threads and not any(each.is_alive() for each in threads)


async def test_the_list_opens_over_the_picker_and_shows_a_mistake(home):
    saved(home / "lessons", EVERY_KIND.replace("watch", "wacth"))
    async with opened() as user:
        picker = user.app.screen
        user.app.open("lessons")
        await user.sees("The tour", "Your lessons")
        await user.press("up", "enter")
        await user.sees("small.toml:", '"wacth"')
        await user.press("escape")
        assert user.app.screen is picker

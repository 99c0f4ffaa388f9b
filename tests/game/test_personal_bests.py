import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from hatter_tui.game import personal_bests
from hatter_tui.game.records import Record
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import build_level, load_level
from tests.helpers import CASES, FAULTS


def corridor(text="S..G\n", stem="mine"):
    return build_level(Source("txt", text, stem))


def test_the_best_score_and_the_most_stars_are_kept(home):
    level = corridor()
    assert personal_bests.best(level) is None
    assert personal_bests.note(level, -9, 1)
    assert not personal_bests.note(level, -9, 1)
    assert not personal_bests.note(level, -12, 2)
    assert personal_bests.note(level, -5, 0)
    assert not personal_bests.note(level, float("nan"), 3)
    assert personal_bests.best(corridor()) == Record(-5, 2)
    assert len(list((home / "saves" / "bests").iterdir())) == 1


def test_a_best_belongs_to_the_content():
    personal_bests.note(corridor(), -3, 3)
    personal_bests.note(load_level("cliff"), -13, 3)
    assert personal_bests.best(corridor("S..G\r\n", "renamed")) == Record(-3, 3)
    assert personal_bests.best(corridor("S...G\n")) is None
    assert personal_bests.best(load_level("cliff", gamma=0.5)) is None


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff\x00",
        b"[" * 9999,
        b"[]",
        b'{"score": NaN, "stars": 1}',
        b'{"score": 1, "stars": 9}',
    ],
    ids=range(6),
)
def test_a_damaged_record_is_passed_over(home, damage):
    personal_bests.note(corridor(), -3, 3)
    [path] = (home / "saves" / "bests").iterdir()
    assert json.loads(path.read_text()) == {"score": -3, "stars": 3}
    path.write_bytes(damage)
    assert personal_bests.best(corridor()) is None
    assert personal_bests.note(corridor(), -7, 1)
    assert personal_bests.best(corridor()) == Record(-7, 1)


def test_a_best_that_cannot_be_written_waits_for_the_next_chance(home):
    home.mkdir()
    (home / "saves").write_text("in the way")
    level = corridor()
    assert personal_bests.note(level, -3, 3)
    assert (personal_bests.best(level), personal_bests.is_kept(level)) == (Record(-3, 3), False)
    (home / "saves").unlink()
    assert not personal_bests.note(level, -8, 0)
    assert (personal_bests.best(level), personal_bests.is_kept(level)) == (Record(-3, 3), True)


def test_writers_at_once_lose_no_best():
    level = corridor()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: personal_bests.note(level, n * 7 % 41, n % 4), range(41)))
    assert personal_bests.best(level) == Record(40, 3)


def test_bests_from_the_first_release_stay_where_they_still_mean_the_same(home):
    shutil.copytree(CASES / "saves/bests", home / "saves/bests")
    assert personal_bests.best(load_level("four-by-three")) == (0.84, 3)
    assert personal_bests.best(load_level("cliff")) == (-13, 3)
    assert personal_bests.best(load_level(FAULTS / "space-becomes-dot.toml")) is None  # it was 29

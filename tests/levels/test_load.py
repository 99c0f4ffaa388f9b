import json

import pytest
from textual.color import Color

from hatter_tui.errors import HatterError
from hatter_tui.levels.catalogue import catalogue
from hatter_tui.levels.format.colors import COLOR_NAMES
from hatter_tui.levels.load import build_level, load_level
from hatter_tui.solvers.exact import solve
from tests.helpers import CASES
from tests.levels.building import build, drawn, grid_text, step

EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))


@pytest.fixture
def mine(home):
    (home / "levels").mkdir(parents=True)
    return home / "levels"


@pytest.mark.parametrize("name", EXPECTED)
def test_solved_cases_have_the_expected_states_and_value(name):
    world = load_level(CASES / "solved" / f"{name}.toml").world
    assert {state for state in world.state_names if "+" not in state} == set(
        EXPECTED[name]["values"]
    )
    assert solve(world).start_value == pytest.approx(EXPECTED[name]["start_value"], abs=1e-6)


def test_defaults():
    level = build("S.G", "txt")
    assert (level.name, level.world.gamma, level.world.max_steps) == ("x", 0.95, 1000)
    assert build("S" + "." * 99, "txt").world.max_steps == 2000


def test_rooms_keep_each_card_and_its_copies():
    level = load_level(CASES / "solved" / "two-rooms.toml")
    assert step(level, "hall", "hearts") == {("hall", 2): 0.9, ("garden", 2): 0.1}
    assert step(level, "garden", "door") == {(None, 10): 1}
    assert level.layout.copies.tolist() == [9, 1, 0, 0, 3, 1, 1]
    assert level.world.spread.tolist() == [0, 0, 0, 0, 1, 0, 0]
    assert [room.name for room in level.layout.rooms] == ["Hall of Doors", "garden"]
    assert level.world.coordinates.tolist() == [[0], [1]]


def test_weighted_starts_fractions_and_numbered_rooms():
    level = build(
        "start = { 1 = 3, 2 = 1 }\n"
        '[rooms.1.machines]\na = [{ to = 2, p = "1/3" }, { p = "2 / 3" }, { p = 0, reward = 9 }]\n'
        "[rooms.2.machines]\na = [{ p = 0.333333 }, { p = 0.333333 }, { p = 0.333333 }]\nb = [{}]"
    )
    assert level.world.start_probability.tolist() == [0.75, 0.25]
    assert level.world.n_actions.tolist() == [1, 2]
    assert step(level, "1", "a") == pytest.approx({("2", 0): 1 / 3, ("1", 0): 2 / 3})
    assert step(level, "2", "a") == pytest.approx({("2", 0): 1}, abs=1e-12)


def test_settings_are_stored_parsed():
    settings = '[settings]\nalpha = "1/2"\nn = 3.0\n[settings.sarsa]\nepsilon = "1/N"'
    assert build(grid_text("SG", settings)).settings == {
        "alpha": 0.5,
        "n": 3,
        "sarsa": {"epsilon": "1/n"},
    }


def test_the_source_is_the_file_exactly_and_builds_the_level_again():
    path = CASES / "typed" / "windows.toml"
    level = load_level(path, gamma=0.5)
    assert level.source.text.encode() == path.read_bytes()
    again = build_level(level.source)
    assert (drawn(again), again.world.gamma, again.path) == (drawn(level), 0.5, None)


def test_a_name_is_built_in_or_the_users_or_a_path(mine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in (mine / "garden.txt", mine / "cliff.txt", tmp_path / "near.txt"):
        path.write_text("SG")
    assert load_level("cliff").name == "The Cliff"
    assert load_level("garden").path == mine / "garden.txt"
    assert load_level("near.txt").name == "near"
    assert [load_level(entry.key).path for entry in catalogue()[-2:]] == sorted(mine.iterdir())
    for typed, meant in (("clif", "cliff"), ("Gardn", "garden"), ("near", "near.txt")):
        with pytest.raises(HatterError, match=f'Did you mean "{meant}"'):
            load_level(typed)


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 5000, "~nobody-at-all/x", "."])
def test_an_impossible_name_gets_a_message(name):
    with pytest.raises(HatterError, match=r"no level|folder"):
        load_level(name)


def test_text_that_is_not_utf8_is_refused_with_its_line(tmp_path):
    path = tmp_path / "old.toml"
    path.write_bytes('gamma = 1\nname = "thé"'.encode("cp1252"))
    with pytest.raises(HatterError, match=r"old.toml:2: .*UTF-8"):
        load_level(path)


def test_the_catalogue_lists_broken_files_and_shows_words_safely(mine):
    (mine / "broken.toml").write_bytes(b"name = \xff[")
    (mine / "notes.md").write_text("not a level")
    (mine / "wordy.toml").write_text(
        '\ufeffname = "a\\u001b"\ndescription = """\n[b]\nc"""\n[grid]', "utf-8"
    )
    entries = catalogue()
    assert [entry.key for entry in entries[:2]] == ["casino", "cliff"]
    assert [(each.key, each.name, each.description) for each in entries if not each.builtin] == [
        ("broken", "broken", ""),
        ("wordy", "a\\u001b", "[b] c"),
    ]


def test_the_app_knows_every_colour_that_a_tile_may_have():
    assert len({Color.parse(name) for name in COLOR_NAMES}) > 130

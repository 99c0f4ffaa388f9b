import random
import re

import numpy as np
import pytest

from hatter_tui.errors import HatterError
from hatter_tui.files import BUILTIN_LEVELS
from hatter_tui.levels.checks import find_warnings
from hatter_tui.levels.format.diagnostics import MOST_PROBLEMS, LevelError
from hatter_tui.levels.load import load_level
from hatter_tui.text.printable import CONTROL
from tests.helpers import CASES
from tests.levels.building import build, grid_text, problems

WRONG = {
    "bad-sum": (2, "sum to 1.8"),
    "decimal-comma": (1, "with a point"),
    "empty": (1, "no [grid], [rooms], [testbed], [gambler]"),
    "endless-tea": (1, "not finite"),
    "gamma-too-big": (1, "from 0 to 1"),
    "misspelt-key": (1, 'Did you mean "gamma"?'),
    "misspelt-room": (2, 'Did you mean "garden"?'),
    "nan": (2, "finite"),
    "no-start": (2, "no start"),
    "ragged": (4, "3 tiles"),
    "return-has-no-limit": (1, "no limit"),
    "short-wind": (3, "4 columns"),
    "too-many-states": (2, "2,000,000"),
    "unknown-tile": (4, '"X" at r1c2'),
    "walled-off": (2, "reach the goal"),
}
GRID = '[grid]\nmap = "S.G"\n'
ROOM = "[rooms.hall.machines]\n"
PULL = ROOM + "pull = [{}]\n"


@pytest.mark.parametrize("path", sorted((CASES / "wrong").iterdir()), ids=lambda path: path.stem)
def test_each_wrong_case_has_its_one_mistake(path):
    line, words = WRONG[path.stem]
    with pytest.raises(LevelError) as caught:
        load_level(path)
    [message] = str(caught.value).splitlines()
    assert message.startswith(f"{path}:{line}: ")
    assert words in message


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (GRID + "slip = 2/3", 3, "fraction in quotes"),
        (GRID + 'slip = "1/0"', 3, "from 0 to 1"),
        (GRID + "slip = true", 3, "not true"),
        (GRID + "slip =\u00a00.5", 3, "no-break"),
        (GRID + "slip = .5", 3, "digit before"),
        (GRID + "step_reward = -inf", 3, "finite"),
        (GRID + "step_reward = 0x" + "f" * 5000, 3, "this long"),
        (GRID + "moves = 6", 3, "4 or 8"),
        (GRID + "wind = [0, 1.5, 0]", 3, "whole numbers"),
        (GRID + "gamma = 0.9", 3, "at the top of the file"),
        (GRID + "map = 'SG'", 3, "only once"),
        ("slip = 0.1\n" + GRID, 1, "under [grid]"),
        ("alpha = 0.1\n" + GRID, 1, "under [settings]"),
        ("max_steps = 0\n" + GRID, 1, "from 1"),
        ("name = The Cliff\n" + GRID, 1, "in quotes"),
        ("name = “Cliff”\n" + GRID, 1, "straight quotes"),
        ('name = "a\\u001b[2J"\n' + GRID, 1, "control characters"),
        ('hint = "\\u009b"\n' + GRID, 1, "control characters"),
        ('start = "hall"\n' + GRID, 1, "put an S"),
        ("[grid]\nmap = '''\nS.G\n", 2, "three quotes"),
        ("[grid]\nslip = 0", 1, "no map"),
        ("[grid]\nmap = ' '", 2, "empty"),
        ('[grid]\nmap = [\n"S.",\n\n".?",\n]', 5, '"?" at r1c1'),
        ('[grid]\nmap = "S.\\n.?"', 2, '"?" at r1c1'),
        ('[grid]\nmap = "SK"\ntiles.k = {}', 2, 'Did you mean "k"?'),
        ('[grid]\nmap = "SG.G"', 2, "goal at r0c3"),
        ('[grid]\nmap = "SDkG"\ntiles = { k.pickup = true, D.needs = "k" }', 2, "reach the goal"),
        (GRID + "[grid.tiles]\n+ = {}", 4, "such a key in quotes"),
        (GRID + "[grid.tiles]\nab = {}", 4, "one visible character"),
        (GRID + "[grid.tiles]\nx = 3", 4, "must be a table"),
        (GRID + "[grid.tiles.x]\nrewrad = 1", 4, 'Did you mean "reward"?'),
        (GRID + '[grid.tiles.x]\non = "leave"', 4, "ends = true or a send_to"),
        (GRID + '[grid.tiles.x]\non = "leav"', 4, 'Did you mean "leave"?'),
        (GRID + '[grid.tiles.x]\nneeds = "G"', 4, "not a pickup"),
        (GRID + '[grid.tiles.x]\nsend_to = "y"', 4, "not a tile"),
        (GRID + '[grid.tiles.x]\nsend_to = "#"', 4, "is a wall"),
        (GRID + '[grid.tiles."."]\nsend_to = "T"', 4, "nowhere on the map"),
        (GRID + '[grid.tiles.H]\nsend_to = "S"', 4, "ends = false"),
        (GRID + '[grid.tiles."#"]\nreward = -5', 4, "bump_reward"),
        (GRID + "[grid.tiles.S]\nwall = true", 3, "both a start and a wall"),
        (GRID + '[grid.tiles.x]\ncolor = "goldd"', 4, 'Did you mean "gold"?'),
        (GRID + '[grid.tiles.x]\nglyph = "wide"', 4, "one or two characters"),
        (GRID + "[settings]\nalpah = 0.5", 4, 'Did you mean "alpha"?'),
        (GRID + "[settings.sarsa]\n\nalpha = 2", 5, "from 0 to 1"),
        (GRID + "[settings.sarza]", 3, 'Did you mean "sarsa"?'),
        (GRID + PULL, 3, "not both"),
        ("[rooms]", 1, "no rooms"),
        ("[rooms.hall]\nname = 'Hall'", 1, "no machines"),
        (ROOM + "pull = []", 2, "one or more cards"),
        (ROOM + "pull = { reward = 1 }", 2, "list of one or more cards"),
        (ROOM + "pull = [{ p = 1 }, {}]", 2, "mixes p"),
        (ROOM + "pull = [{ p = 1, cards = 2 }]", 2, "mixes p"),
        (ROOM + "pull = [{ p = 0.999998 }]", 2, "sum to 0.999998"),
        (ROOM + "pull = [\n{},\n{ cards = 0 },\n]", 4, "from 1"),
        (ROOM + "pull = [{ spread = -1 }]", 2, "from 0"),
        (ROOM + '"=1+1" = [{}]', 2, "start with a letter or digit"),
        ("[[rooms.a.machines.m]]\n[[rooms.a.machines.m]]\nto = 'b'", 3, 'no room "b"'),
        ('start = ["hall", "hal"]\n' + PULL, 1, 'Did you mean "hall"?'),
        ("start = { hall = 0 }\n" + PULL, 1, "above 0"),
        ("[rooms.a]\nat = [0, 1]\nmachines.m = [{}]\n" + PULL, 4, "2 numbers"),
        ("\ngamma = 1\n[grid]\nmap = 'S..'", 2, "not finite"),
        ("a = " + "[" * 5000, 1, "nested too deeply"),
        ("\n" + "a." * 100_000 + "a = 1", 2, "too many dots"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_mistake_is_named_on_its_line(text, line, words):
    [problem] = problems(text)
    assert words in problem.message
    assert problem.line == line


def test_all_mistakes_are_reported_at_once_and_in_order():
    text = (
        "gamma = 0,9\nnmae = 'x' # [grid]\nhint = '''\n[grid]\nslip = 1\n'''\n"
        "[grid]\nmap = '''\n\n  .?.\n  ..\n  ..G\n'''\nslip = 2\n[settings]\nalpha = 7"
    )
    found = problems(text.replace("\n", "\r\n"))
    assert [problem.line for problem in found] == [1, 2, 8, 10, 11, 14, 16]
    assert found[3].cell == (0, 1)
    assert found[5].key == ("grid", "slip")


def test_a_mistake_beside_the_map_hides_none_in_its_world():
    assert [each.line for each in problems("nmae = 'x'\n[grid]\nmap = 'S#G'")] == [1, 3]
    endless = f"gamma = 1\n{ROOM}pull = [{{ reward = 1 }}]\n[settings]\nalpha = 7"
    assert [each.line for each in problems(endless)] == [1, 5]


def test_a_flood_of_mistakes_is_cut_short():
    assert len(problems("".join(f"key{n} = 1\n" for n in range(5_000)))) == MOST_PROBLEMS + 1


def test_a_given_gamma_is_checked_as_the_files_is():
    with pytest.raises(LevelError, match=r"--gamma 1 .* not finite"):
        load_level("casino", gamma=1)
    for gamma in (1.5, -0.1, float("nan")):
        with pytest.raises(HatterError, match="from 0 to 1"):
            load_level("cliff", gamma=gamma)
    assert load_level(CASES / "wrong" / "endless-tea.toml", gamma=0.5).world.gamma == 0.5


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("[grid]\nmap = '''\nS.G\n###\n.T#'''", 5, "cells r2c0, r2c1"),
        (PULL + "[rooms.attic.machines]\npull = [{}]", 3, 'room "attic"'),
        (GRID + "gust = 0.5", 3, "no wind"),
        (ROOM + 'pull = [{ to = "hall", ends = true }]', 2, "leads to no room"),
        (grid_text(["SH", "..", ".G"], "tiles.H.reward = -2"), 3, "jump into the hole at r0c1"),
        (grid_text(["SH", "..", ".G"], "step_reward = -60\nslip = 0.2"), 3, "jump into the hole"),
        (
            grid_text(
                ["Sx", "..", "..", ".G"], 'tiles.x = { on = "leave", ends = true, reward = -2 }'
            ),
            3,
            "jump into the hole at r0c1",
        ),
    ],
)
def test_warnings(text, line, words):
    [warning] = find_warnings(build(text))
    assert (warning.warning, warning.line) == (True, line)
    assert words in warning.message


def test_risking_a_hole_is_not_jumping_into_it():
    for name in ("frozen-lake", "frozen-lake-undiscounted", "four-by-three", "key-and-door"):
        assert find_warnings(load_level(CASES / "solved" / f"{name}.toml")) == []


SPLINTERS = [
    *"[]{}=,.\"'#\n \t-0159SGTCH\\\x00\x1b茶",
    *[
        "'''",
        "nan",
        "1e999",
        "true",
        "[]",
        "{}",
        '""',
        "[[1]]",
        "1979-05-27",
        "-1",
        "1e12",
        '"1/0"',
    ],
]


def mutate(text, rng):
    at, lines = rng.randrange(len(text) + 1), text.split("\n")
    values = list(re.finditer(r'(?<== )("[^"\n]*"|[-\w.]+|\[.*\]|\{.*\})', text))
    match rng.randrange(6):
        case 0:
            return text[:at] + rng.choice(SPLINTERS) + text[at + rng.randrange(2) :]
        case 1:
            return text[:at] + text[at + rng.choice([1, 5, 10_000]) :]
        case 2:
            lines.insert(rng.randrange(len(lines)), lines.pop(rng.randrange(len(lines))))
        case 3:
            lines.pop(rng.randrange(len(lines)))
        case _ if values:
            value, other = rng.choice(values), rng.choice([*SPLINTERS[-11:], rng.choice(values)[0]])
            return text[: value.start()] + other + text[value.end() :]
    return "\n".join(lines)


def test_no_mutation_of_a_level_gives_a_traceback(rounds=1500):
    paths = sorted(
        [*BUILTIN_LEVELS.glob("*.toml"), *CASES.glob("*/*.toml"), *CASES.glob("*/*.txt")]
    )
    sources = [
        (path.read_text("utf-8"), path.suffix[1:]) for path in paths if path.stat().st_size < 3000
    ]
    rng, loaded = random.Random(0), 0
    for _ in range(rounds):
        text, kind = rng.choice(sources)
        for _ in range(rng.randint(1, 2)):
            text = mutate(text, rng)
        try:
            world = build(text, kind).world
        except LevelError as error:
            assert all(1 <= each.line <= text.count("\n") + 1 for each in error.problems), text
            assert not CONTROL.search(str(error))
        else:
            loaded += 1
            if not world.simulator:
                np.testing.assert_allclose(world.expected(np.ones_like(world.reward)), world.real)
            assert 0 <= world.next_state.min() <= world.next_state.max() <= world.end
    assert rounds / 10 < loaded < rounds / 2

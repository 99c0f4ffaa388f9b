import itertools
import json

import pytest

from hatter_tui.levels.load import load_level
from tests.helpers import CASES
from tests.levels.building import build, drawn, grid_text, problems

CLEAN = ["S..#.", ".C...", "..H.G"]


@pytest.mark.parametrize("path", sorted((CASES / "typed").iterdir()), ids=lambda path: path.name)
def test_typed_cases_read_as_the_clean_map(path):
    assert drawn(load_level(path)) == CLEAN


@pytest.mark.parametrize("gap", ["", " ", "  ", "\t", ",", ", "])
def test_every_mixture_of_habits_reads_as_the_clean_map(gap):
    habits = itertools.product(["", "   ", "\t"], ["", "  "], ["\n", "\r\n"], [str, str.lower])
    for indent, trailing, newline, case in habits:
        rows = [indent + gap.join(case(row)) + trailing * (n + 1) for n, row in enumerate(CLEAN)]
        text = newline.join(["", " ", *rows, indent, ""])
        assert drawn(build("\ufeff" + text, "txt")) == CLEAN
        assert drawn(build(f"\ufeff[grid]{newline}map = '''{text}'''")) == CLEAN
        assert drawn(build(f"[grid]\nmap = {json.dumps(rows)}")) == CLEAN


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("#####\n#S G#\n#####", ["#####", "#S.G#", "#####"]),
        ("  ## #\n  S  G  ", ["##.#", "S..G"]),
        (" #G\nS  ", [".#G", "S.."]),
        ("S # \n    \n## G", ["S.#.", "....", "##.G"]),
        ("S # \n # #", ["S.#.", ".#.#"]),
        ("S   G", ["S...G"]),
        ("# # #\nS   G", ["#.#.#", "S...G"]),
        ("S\n.\nG", ["S", ".", "G"]),
        ("S,.,G,\n.,.,.,", ["S.G", "..."]),
        ("S,G\n,\n,\n", ["SG"]),
        ("S.\r.G\r", ["S.", ".G"]),
    ],
)
def test_in_a_drawn_map_a_space_is_floor(typed, rows):
    assert drawn(build(typed, "txt")) == rows


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("S...\n...\n...G", 2),
        ("\n\nS...  \n...  \n...G  ", 4),
        ("S . .\n. . .\n. G", 3),
        ("S..\n\n..G", 2),
        ("S..\n ...\n..G", 2),
        ("S,.,.\n.,G\n.,,", 2),
        ("S.\t.G", 1),
    ],
)
def test_a_doubtful_map_is_never_guessed_at(typed, line):
    assert problems(typed, "txt")[0].line == line


def test_a_level_may_have_its_own_use_for_a_letter_or_a_comma():
    tiles = '[grid.tiles]\ng = { reward = 2 }\n"," = {}\n"é" = {}'
    assert drawn(build(grid_text(["s,g,G"], tiles))) == ["S,g,G"]
    assert drawn(build(grid_text(["Se\u0301G"], tiles))) == ["SéG"]

import pytest

from hatter_tui.levels.catalogue import catalogue
from hatter_tui.levels.editing.draft import open_draft
from hatter_tui.levels.grid import edits
from hatter_tui.levels.load import build_level, load_level
from hatter_tui.solvers.exact import solve
from tests.helpers import CASES, run, run_json
from tests.levels.building import build, drawn, problems

BROUGHT = CASES / "brought"


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [
        ("sheet.csv", 0.95, -2.8525),
        ("blank-cells.txt", 0.95, -2.8525),
        ("python-list.txt", 0.95, -1.95),
        ("number-cells.txt", 0.9, 8.1),
    ],
)
def test_each_form_has_the_value_worked_out_by_hand(name, gamma, value):
    report = run_json("solve", BROUGHT / name, "--gamma", gamma)
    assert report["start_value"] == pytest.approx(value)


@pytest.mark.parametrize(
    "typed",
    [
        "S;;\r\n;#;G\r\n",
        "\ufeffsep=;\nS;.;.\n.;#;G",
        "S\t\t\n\t#\tG\n",
        "S,.,\n.,#,G",
        ',,,,\n,"S","","",\n,"","#","G",\n,,,,',
        "S _ _\n_ # G",
        "# a lake\ndesc = [\n    'S..',  # the top\n    '.#G',\n]\n",
        'grid = np.array([["S", " ", ""], ["_", "#", "G"]], dtype="c")',
        "[[b'S' b'.' b'.']\n [b'.' b'#' b'G']]",
        "['S..' '.#G']",
        "['S', '.', '.'],\n['.', '#', 'G']",
    ],
)
@pytest.mark.parametrize("suffix", [".map", ""])
def test_a_map_reads_the_same_in_every_form(tmp_path, typed, suffix):
    (path := tmp_path / f"x{suffix}").write_bytes(typed.encode())
    assert drawn(load_level(path)) == ["S..", ".#G"]


@pytest.mark.parametrize(
    "typed", ["[['S', ' ', +1.5], [' ', '#', -5]]", "S;;1,5\n;#;-5", '["S _ 1.5", "_ # −5"]']
)
def test_a_number_is_an_exit_in_every_form(typed):
    assert solve(build(typed, "txt", 0.5).world).values.tolist() == [0.375, 0.75, 1.5, 0.1875, -5]


@pytest.mark.parametrize(
    ("typed", "line", "words"),
    [
        ("\nS,.\nwall,G", 3, '"wall" is more than one tile'),
        (",0,1\n0,S,.\n1,.,G", 1, "numbers the columns"),
        ("S,1\n.,G", 1, 'Unknown tile "1"'),
        ('S,"1,000"', 1, "decimals or thousands"),
        ("S _ 1e13", 1, "past the limit"),
        ('["SF",\n "HG"', 2, "not closed"),
        ('["SF",\n row]', 2, "straight quotes"),
        ('["SF", "HG"]\nprint(1)', 2, "Leave only the list"),
        ('[\n"SF",\n\n"F?",\n"HG"]', 4, 'Unknown tile "?"'),
        ("S..\n.\n...\n..\n..G", 2, "2 rows differ"),
        ("```\nS.G\n```", 1, "Remove the ```"),
        ("Here is my maze for today", 1, "not a map"),
        pytest.param("S" + "," * 2_000_001, 1, "the limit", id="huge"),
    ],
)
def test_a_mistake_comes_once_with_its_line(typed, line, words):
    [problem] = problems(typed, "txt")
    assert problem.line == line
    assert words in problem.message


def test_an_unknown_tile_comes_with_a_level_that_works():
    said = run("check", BROUGHT / "other-walls.txt").stderr
    assert said.count("Unknown tile") == 1
    assert solve(build(said[said.index("[grid]") :]).world).start_value == pytest.approx(-1.95)


@pytest.mark.parametrize("name", ["x.level", "x", "x.toml.txt"])
@pytest.mark.parametrize(
    "text",
    ['grid = { map = "SG" }', 'start = ["a"]\n[rooms.a.machines]\nb = [{reward=-1, ends=true}]'],
)
def test_a_level_is_toml_under_any_name(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert solve(load_level(tmp_path / name).world).start_value == -1
    assert open_draft(tmp_path / name).home == tmp_path / name


def test_a_map_among_the_users_levels_goes_by_its_name(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels/garden.csv").write_text("S,,G")
    assert catalogue()[-1].key == "garden"
    assert drawn(load_level("garden")) == ["S.G"]


def test_the_editor_keeps_the_commas_of_a_full_sheet():
    draft = open_draft(BROUGHT / "sheet.csv")
    draft.change(edits.paint(draft.source, [(1, 0)], "H"))
    assert (draft.source.text, draft.home) == ("S,.,.\nH,#,G\n", BROUGHT / "sheet.csv")


@pytest.mark.parametrize("name", ["blank-cells.txt", "python-list.txt", "number-cells.txt"])
def test_drawing_on_another_form_makes_a_new_level_with_the_same_rules(name):
    draft, before = open_draft(BROUGHT / name), load_level(BROUGHT / name)
    draft.change(edits.splice_row(draft.source, 2, insert=True))
    after = build_level(draft.source)
    assert drawn(after)[:2] == drawn(before)
    assert solve(after.world).start_value == pytest.approx(solve(before.world).start_value)
    assert draft.home is None

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatter_tui.errors import HatterError
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import table_at
from hatter_tui.levels.grid import edits
from hatter_tui.levels.grid.map_splicing import rows_of, update_keys
from hatter_tui.levels.load import build_level, read_source
from tests.helpers import FAULTS


def toml(typed, tail=""):
    return Source("toml", f"# before\n[grid]\nmap = {typed}  # after\n{tail}", "t")


def txt(text):
    return Source("txt", text, "t")


def windows(source):
    return Source(source.kind, "\ufeff" + source.text.replace("\n", "\r\n"), "t")


def lines(rows, between="", before="", after=""):
    return "".join(f"{before}{between.join(row)}{after}\n" for row in rows)


STYLES = {
    "bare": lambda rows: txt(lines(rows)),
    "no last line end": lambda rows: txt("\n".join(rows)),
    "windows": lambda rows: windows(txt(lines(rows))),
    "margins": lambda rows: txt("\n \n" + lines(rows, before="  ", after=" ") + "\n"),
    "commas": lambda rows: txt(lines(rows, ",") + ",,,\n"),
    "tabs": lambda rows: txt(lines(rows, "\t")),
    "spaced": lambda rows: toml(f"'''\n{lines(rows, ' ', '    ')}    '''"),
    "literal": lambda rows: windows(toml(f"'''\n{lines(rows)}'''")),
    "tight": lambda rows: toml("'''" + "\n".join(rows) + "'''"),
    "basic": lambda rows: toml(f'"""\n{lines(rows, ", ")}"""'),
    "escapes": lambda rows: toml('"' + r"\n".join(map(r"\t".join, rows)) + '"'),
    "list": lambda rows: toml(str(rows)),
    "long list": lambda rows: toml("[\n" + lines(rows, "", '  "', '",') + "]"),
    "inline": lambda rows: Source("toml", f"grid = {{ map = {rows}, slip = 0 }}", "t"),
}
sides = st.integers(2, 5)
tiles = st.sampled_from(".#SGCHT")
maps = sides.flatmap(
    lambda width: st.lists(st.text(tiles, min_size=width, max_size=width), min_size=2, max_size=4)
)
styles = pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)


@styles
@given(maps, tiles, st.integers(0), st.integers(0), sides, sides)
def test_an_edit_gives_what_its_author_would_have_typed(style, rows, tile, y, x, height, width):
    y, x = y % len(rows), x % len(rows[0])
    painted = [*rows[:y], rows[y][:x] + tile + rows[y][x + 1 :], *rows[y + 1 :]]
    assert edits.paint(style(rows), [(y, x)], tile) == style(painted)
    resized = [(row + "." * width)[:width] for row in [*rows, *[""] * height][:height]]
    after = edits.resize(style(rows), height, width)
    assert rows_of(after) == resized
    assert after.text.replace(" \n", "\n") == style(resized).text.replace(" \n", "\n")


@given(st.lists(st.text(" #.Sg,\t", max_size=6), min_size=1, max_size=4), tiles, st.integers(0))
def test_any_text_changes_in_the_one_cell(typed, tile, at):
    source = txt("\n".join(typed))
    rows = rows_of(source)
    cells = [(y, x) for y, row in enumerate(rows) for x in range(len(row))]
    if cells and not set("".join(rows)) & set(",\t"):
        y, x = cells[at % len(cells)]
        wanted = [list(row.upper()) for row in rows]
        wanted[y][x] = tile
        assert [list(r.upper()) for r in rows_of(edits.paint(source, [(y, x)], tile))] == wanted


def test_a_drawn_maze_keeps_its_spaces_and_lower_case_stays():
    maze = txt("#####\n#s #g\n#   #\n")
    assert edits.paint(maze, [(1, 3)], ".").text == "#####\n#s  g\n#   #\n"
    assert edits.paint(maze, [(2, 2)], "T").text == "#####\n#s #g\n# T #\n"
    assert edits.paint(maze, [(1, 1)], "S") == maze


def test_a_corridor_is_not_closed_up_by_painting_in_it():
    assert rows_of(edits.paint(txt("S   G"), [(0, 2)], "T")) == ["S.T.G"]


@pytest.mark.parametrize("symbol", ["'", '"', "\\", "é", "🐇", ","])
@styles
def test_any_character_can_be_a_tile(style, symbol):
    source = edits.define_tile(style(["S...G", "....."]), None, symbol, {"reward": 2})
    layout = build_level(edits.paint(source, [(0, 1), (0, 2), (0, 3)], symbol)).layout
    assert "".join(layout.tiles[at].symbol for at in layout.tile_at.flat) == f"S{symbol * 3}G....."


def test_a_new_tile_does_not_take_over_lower_case_letters():
    assert rows_of(edits.define_tile(toml('"s.g"'), None, "g", {})) == ["s.G"]


def test_a_renamed_tile_is_followed_and_a_removed_one_becomes_floor():
    tail = '[grid.tiles]\nk = { pickup = true }  # key\nD = { needs = "k" }\n'
    source = toml('"SkDG"', tail)
    renamed = edits.define_tile(source, "k", "+", {})
    assert renamed == toml('"S+DG"', tail.replace("k =", '"+" =').replace('"k"', '"+"'))
    assert edits.remove_tile(source, "D") == toml('"Sk.G"', tail[: tail.index("D =")])
    with pytest.raises(HatterError, match="a tile already"):
        edits.define_tile(source, "k", "G", {})


def test_wind_follows_the_columns():
    source = toml('"S.G"', "wind = [0,1,0]\n")
    assert edits.blow(source, 2, -1) == toml('"S.G"', "wind = [0,1,-1]\n")
    assert edits.splice_column(source, 1, True) == toml('"S..G"', "wind = [0, 0, 1, 0]\n")
    assert table_at(edits.resize(source, 1, 2), ("grid",))["wind"] == [0, 1]


def test_fill_stops_at_other_tiles_and_resizing_mends_ragged_rows():
    assert edits.fill(txt("S.#.\n..#G\n"), (0, 1), "C").text == "SC#.\nCC#G\n"
    assert edits.resize(txt("S..\n.\n..G\n"), 3, 3).text == "S..\n...\n..G\n"


def test_a_bare_map_given_a_rule_becomes_toml():
    source = update_keys(txt("S,.,G\n"), ("grid",), {"slip": 0.2})
    assert source == Source("toml", "[grid]\nmap = '''\nS.G\n'''\nslip = 0.2\n", "t")


COMMENTED = read_source(FAULTS / "commented-rows.toml")
HEDGE, TRAP = '  ".###.",  # the hedge\n', '  "..H.G",  # trap and goal\n'
START, LAWN = '  "S....",  # the start\n', '  ".....",\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda source: edits.splice_row(source, 1, False), HEDGE, ""),
        (lambda source: edits.splice_row(source, 0, False), START, ""),
        (lambda source: edits.splice_row(source, 0, True), START, LAWN + START),
        (lambda source: edits.splice_row(source, 3, True), "  # the trap", LAWN + "  # the trap"),
        (lambda source: edits.resize(source, 3, 5), TRAP, ""),
        (lambda source: edits.resize(source, 6, 5), TRAP, TRAP + 2 * LAWN),
    ],
)
def test_a_comment_comes_and_goes_with_its_own_row(edit, old, new, newline):
    source = replace(COMMENTED, text=COMMENTED.text.replace("\n", newline))
    assert edit(source).text == COMMENTED.text.replace(old, new).replace("\n", newline)


def test_new_cells_are_plain_floor_where_a_dot_is_not():
    level = build_level(edits.resize(read_source(FAULTS / "space-becomes-dot.toml"), 4, 8))
    assert len(level.layout.pickups) == 1


@pytest.mark.parametrize("kind", ["toml", "txt"])
def test_a_row_added_to_a_drawn_maze_leaves_the_other_rows_as_typed(kind):
    maze = "#S  #\n# # #\n#  G#\n"
    source = toml(f"'''\n{maze}'''") if kind == "toml" else Source("txt", maze, "t")
    added = edits.splice_row(source, 1, True)
    assert added.text == source.text.replace("#S  #\n", "#S  #\n.....\n")
    assert edits.splice_row(added, 1, False) == source

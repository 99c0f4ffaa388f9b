import re

import numpy as np
import pytest
from rich.cells import cell_len
from rich.color import ColorSystem

from hatter_tui.experiments.comparison import Standing
from hatter_tui.levels.catalogue import catalogue
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import build_level, load_level
from hatter_tui.levels.measures import MEASURES
from hatter_tui.solvers.exact import solve
from hatter_tui.text.ascii import to_ascii
from hatter_tui.text.braille import Series
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.chart import chart, log_chart
from hatter_tui.text.numbers import figure
from hatter_tui.ui.base.colors import DAY, NIGHT, STEPS
from hatter_tui.ui.base.terminal_filters import FewColors
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.kinds.grid.tiles import WALL
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.ui.race.standings import curves, greedy_means
from tests.helpers import CASES


def as_text(lines):
    return ["".join(text for text, _ in line) for line in lines]


def drawn(scene, width, height, whole=False):
    board = Board(whole=whole)
    board.show(scene)
    return as_text(board.paint(width, height))


@pytest.mark.parametrize("key", [entry.key for entry in catalogue() if entry.builtin])
def test_every_level_fits_at_every_size_and_zoom(key):
    level = load_level(key)
    q = np.where(
        level.world.real, 1.0 if level.world.simulator else level.world.mean_reward, np.nan
    )
    figures = Figures(q[:, 0], level.world.real, q)
    board = Board()
    for scene in (
        Scene(level, 0),
        Scene(level, 0, figures.at, 1, per_action=True, trail=[0], cursor=(0, 0)),
    ):
        board.show(scene)
        for size in (1, 1), (18, 6), (78, 9), (140, 30):
            for _ in range(3):
                board.zoom(1)
                lines = board.paint(*size)
                assert len(lines) <= size[1]
                assert size[0] == 1 or max(map(cell_len, as_text(lines))) <= size[0]
                assert all(NIGHT.style(style) for line in lines for _, style in line)


def test_a_compact_cliff_shows_its_best_policy():
    level = load_level("cliff")
    best = solve(level.world)
    lines = drawn(Scene(level, figures=Figures(best.values, best.best).at), 12, 4, whole=True)
    assert lines[2:] == ["→→→→→→→→→→→↓", "↑≈≈≈≈≈≈≈≈≈≈G"]


def test_a_pickup_leaves_the_board_for_the_bag():
    level = load_level(CASES / "solved" / "key-and-door.toml")
    holding = int(np.flatnonzero(level.layout.bag_of)[0])
    before, after = (
        drawn(Scene(level, state), 70, 20) for state in (level.world.starts[0], holding)
    )
    assert "🔑" in "".join(before[:-2])
    assert "🔑" not in "".join(after[:-2])
    assert "holding 🔑" in after[-2]


def test_a_large_board_follows_the_player_and_asks_only_for_what_is_in_sight():
    rows = ["S" + "." * 199, *["." * 200] * 198, "." * 199 + "G"]
    level, asked = build_level(Source("txt", "\n".join(rows), "large")), []

    def figures(states):
        asked.append(len(states))
        return Figures()

    lines = drawn(Scene(level, level.world.state_names.index("r150c150"), figures), 60, 21)
    assert "🎩" in "".join(lines[:-1])
    assert max(asked) == 30 * 20


def test_the_last_of_64_machines_can_be_reached():
    machines = "\n".join(f"m{n} = [{{ reward = {n} }}]" for n in range(1, 65))
    level = build_level(Source("toml", f"[rooms.hall.machines]\n{machines}", "many"))
    assert "m64" in "".join(drawn(Scene(level, 0, cursor=(0, 63)), 78, 12))


def test_a_chart_names_its_curves_and_references():
    x = np.arange(1, 11)
    series = [Series("up", x, x * 1.0, x * 0.1), Series("lost", x, np.full(10, -np.inf))]
    lines = as_text(chart(series, 60, 8, {"par": 12.0, "none": np.nan}))
    assert "12" in lines[0] and "par" in lines[0]
    assert lines[-1].split() == ["●", "up", "▲", "lost", "episode", "10"]


@pytest.mark.parametrize("look", [NIGHT, DAY])
@pytest.mark.parametrize("ramp", ["value", "visits", "error"])
def test_heat_reads_in_grey(look, ramp):
    colors = [look.style(f"/{ramp}{step}").bgcolor.triplet for step in range(STEPS)]
    greys = (np.array(colors) @ [0.2126, 0.7152, 0.0722]).tolist()
    assert greys == sorted(greys, reverse=look is DAY)


def test_wide_characters_keep_their_columns():
    canvas = Canvas(5, 1)
    canvas.put(0, 0, "茶茶茶")
    canvas.put(1, 0, "x")
    assert as_text(canvas.lines()) == [" x茶 "]
    assert to_ascii("🎩é茶→") == "@ e? >"


def test_figures_fit_and_are_never_nan():
    values = (np.nan, -np.inf, -112.94, -0.001, 123456.0, 1e300)
    assert [figure(value, 5) for value in values] == ["·", "-∞", "-113", "0.00", "123k", "1e300"]


def cliff_values(value, greedy, **parts):
    level = load_level("cliff")
    states = level.world.n_states
    figures = Figures(np.full(states, value), np.tile(greedy, (states, 1)))
    return Scene(level, figures=figures.at, **parts)


@pytest.mark.parametrize("size", [(48, 5), (72, 9), (72, 13), (120, 21)])
def test_a_cursor_hides_no_digit_and_no_sign(size):
    def numbers(cursor):
        scene = cliff_values(-5.0, [False] * 4, digits=2, cursor=cursor)
        return re.findall(r"-?[\d.]+", "\n".join(drawn(scene, *size, whole=True)))

    assert numbers((1, 1)) == numbers(None)


@pytest.mark.parametrize("width", [48, 60])
def test_cells_of_one_row_do_not_run_together(width):
    top = drawn(cliff_values(-14.0, [True] * 4, digits=0), width, 5, whole=True)[0]
    assert top.split() == ["-14"] * 12


@pytest.mark.parametrize("size", [(24, 5), (72, 13), (190, 40)])
def test_an_arrow_is_the_same_character_at_every_size(size):
    lines = drawn(cliff_values(1.0, [False, False, True, False]), *size)
    assert "".join(lines).count("→") == load_level("cliff").world.n_states


def test_a_narrow_room_keeps_its_name_and_its_value():
    text = '[rooms.a]\nname = "The Pantry"\n[rooms.a.machines]\npot = [{ reward = 1 }]'
    scene = Scene(build_level(Source("toml", text, "one")), 0, Figures(np.array([-123.4])).at)
    text = "".join(drawn(scene, 20, 10))
    assert "The Pantry" in text and "V -123.4" in text


def test_a_wall_is_a_pattern_and_no_shade():
    board = Board()
    board.show(Scene(load_level("four-by-three")))
    styles = {style for line in board.paint(60, 20) for text, style in line if WALL in text}
    styles = [look.style(style) for style in styles for look in (NIGHT, DAY)]
    assert styles and all(style.color != style.bgcolor for style in styles)


def test_a_board_stays_where_it_was_scrolled_when_its_level_is_edited():
    def lawn(goal):
        return build_level(Source("txt", "\n".join(["S" + "." * 99, *["." * 99 + goal] * 99]), "x"))

    board = Board()
    for goal, cursor in ("G", (60, 60)), ("G", (58, 58)):
        board.show(Scene(lawn(goal), cursor=cursor))
        board.paint(60, 21)
    corner = board.spot_at(0, 0)
    board.show(Scene(lawn("G"), cursor=(58, 58)))
    board.paint(60, 21)
    assert board.spot_at(0, 0) == corner != (0, 0)


def test_each_curve_ends_in_its_own_sign():
    x = np.arange(1, 11)
    series = [Series(name, x, np.full(10, y)) for name, y in (("a", 1e3), ("b", 1.0), ("c", 1.0))]
    lines = [line.strip() for line in as_text(log_chart(series, 60, 8, "sweep"))]
    assert lines[0].startswith("1000┤") and lines[0].endswith("●")
    assert lines[-2].startswith("1┤") and lines[-2].endswith("▲■")


def test_a_dreadful_learner_does_not_flatten_a_race():
    x = np.arange(100)
    series = [Series(str(y), x, np.full(100, y) + x % 3) for y in (-20.0, -50.0, -3000.0)]
    foot = as_text(curves(series, MEASURES["return"], {}, "episode", 60, 12))[-2]
    assert -60 < float(foot.partition("┤")[0]) <= -50


def test_a_door_points_only_into_the_room_that_it_leads_to():
    level = load_level("casino")
    solution = solve(level.world)
    lines = drawn(Scene(level, 0, Figures(solution.values, solution.best).at), 160, 8)
    assert sum(line.count("─→") for line in lines) == 2  # kitchen to garden, and garden to party
    assert "→ garden" in lines[-1][:40]


@pytest.mark.parametrize("height", [8, 12])
def test_the_legend_names_every_tile(height):
    text = " ".join(drawn(Scene(load_level("tea-party"), 0), 80, height))
    assert all(name in text for name in ("garden gate", "cup of tea", "treacle", "Dormouse"))


def test_a_small_value_keeps_a_digit():
    assert [figure(value, 3) for value in (-0.44, 0.44, -0.01, -10.4)] == [
        "-.4",
        "0.4",
        "0.0",
        "-10",
    ]


@pytest.mark.parametrize("ramp", ["value", "visits", "error"])
@pytest.mark.parametrize("look", [NIGHT, DAY], ids=["night", "day"])
def test_in_256_colours_a_ramp_rises_steadily_and_is_not_the_wall(look, ramp):
    def shown(style):
        [segment] = FewColors(256).apply([look.segment(" ", f"/{style}")], None)
        return segment.style.bgcolor.downgrade(ColorSystem.EIGHT_BIT).get_truecolor()

    shades = [shown(f"{ramp}{step}") for step in range(STEPS)]
    luminance = (np.array(shades) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    assert (np.diff(luminance) * (1 if look is NIGHT else -1) >= 0).all()
    assert len(set(shades)) >= 8
    assert not {shown("wall"), shown("floor"), shown("floor2")} & set(shades)


def test_a_mean_of_some_seeds_says_so_and_does_not_lead():
    def standing(values):
        return Standing(None, None, None, None, np.array(values), 0.0, [], np.array(values))

    lucky, steady = standing([-13] + [-np.inf] * 99), standing([-17] * 100)
    assert greedy_means([lucky, steady]) == ["-13.00 (1 of 100)", "▸ -17.00"]

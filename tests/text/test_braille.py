import numpy as np

from hatter_tui.text.braille import BLANK, Series, plot


def picture(drawn):
    return ["".join(cell.character for cell in row) for row in drawn.rows]


def test_a_line_runs_from_corner_to_corner():
    drawn = plot([Series("", np.arange(8), np.arange(8.0))], 4, 2)
    assert picture(drawn) == ["  ⡠⠊", "⡠⠊  "]
    assert (drawn.row_of(7), drawn.row_of(0)) == (0, 1)


def test_one_dreadful_start_does_not_flatten_the_curve():
    returns = np.append(-1e6, np.linspace(-100, -13, 99))
    assert plot([Series("", np.arange(100), returns)], 50, 8).y_range[0] > -300


def test_what_is_not_finite_is_a_gap_or_an_edge():
    drawn = plot(
        [Series("", np.arange(6), np.array([np.nan, np.nan, -np.inf, -np.inf, 0, 1]))], 3, 1
    )
    assert picture(drawn) == [" ⣀⡸"]
    assert picture(plot([Series("", np.zeros(0), np.zeros(0))], 2, 1)) == ["  "]


def test_a_band_lies_behind_its_line():
    drawn = plot([Series("", np.arange(2), np.zeros(2), np.ones(2))], 1, 5, y_range=(-2.5, 2.5))
    assert [row[0].band for row in drawn.rows] == [BLANK, 0, 0, 0, BLANK]

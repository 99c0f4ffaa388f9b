import numpy as np
import pytest

from hatter_tui.experiments.score import Score
from hatter_tui.text.braille import Series
from hatter_tui.text.chart import chart
from hatter_tui.text.lines import width_of, wrapped


def drawn(*arguments, **options):
    return ["".join(text for text, _ in line) for line in chart(*arguments, **options)]


def dots(rows):
    return {(y, x) for y, row in enumerate(rows) for x, each in enumerate(row) if "⠀" < each <= "⣿"}


@pytest.mark.parametrize("seed", range(20))
def test_no_label_or_sign_covers_a_curve(seed):
    rng = np.random.default_rng(seed)
    series = [Series(str(n), np.arange(1, n), rng.normal(size=n - 1).cumsum()) for n in (20, 60)]
    options = {"y_range": (-8, 8)}
    labelled = drawn(series, 60, 7, {"par": 0, "your best": 3}, **options)
    assert dots(labelled) == dots(drawn(series, 60, 7, **options))
    assert dots(labelled) >= dots(drawn([series[1]._replace(name="")], 58, 7, **options))
    assert "par" in "".join(labelled)
    assert "your best" in "".join(labelled)


def test_learning_that_took_500_of_five_million_episodes_stays_in_view():
    returns = np.append(np.linspace(-300, -20, 500), np.full(5_000_000, -20.0))
    score = Score().after(returns[:7]).after(returns[7:])
    episodes, means = score.log_curve()
    assert means == pytest.approx(
        np.add.reduceat(returns, [0, *episodes[:-1]]) / np.diff([0, *episodes])
    )
    rows = drawn([Series("", episodes, means)], 47, 9, log_x=True)
    assert len({x for y, x in dots(rows) if y > 0}) >= 40 / 3
    assert rows[-1].split()[:4] == ["1", "10", "100", "1k"]


def test_wrapping_counts_an_emoji_as_two_columns():
    lines = wrapped("☕ 🍵 " * 10, "", 11)
    assert max(map(width_of, lines)) == 11
    assert " ".join(text for [(text, _)] in lines) == ("☕ 🍵 " * 10).strip()

import re

import numpy as np
import pytest

from hatter_tui import api
from tests.helpers import level_of, run
from tests.ui.driving import new_game, opened

PNG = b"\x89PNG"


def words_in(path):
    return re.findall(r"<text[^>]*>([^<]*)</text>", path.read_text("utf-8"))


def test_curves_are_labelled_and_hold_the_measured_numbers(tmp_path):
    race = api.compare("cliff", ["sarsa", "q-learning"], episodes=20, runs=2, measure="steps")
    [curves] = race.figure().parts
    np.testing.assert_array_equal(curves.series[1].y, race[1].curve.mean)
    race.plot(tmp_path / "race.svg", smooth=5)
    words = " ".join(words_in(tmp_path / "race.svg"))
    assert all(each in words for each in ("sarsa", "q-learning", "Steps in an episode", "2 seeds"))


def test_a_users_text_stays_text(tmp_path):
    level = level_of(
        'name = "$5 or $\\\\x"\nlook = "graph"\n[rooms.a.machines]\nb = [{ reward = 1 }]'
    )
    api.solve(level).plot(tmp_path / "odd.svg")
    assert any("$5 or $\\x" in each for each in words_in(tmp_path / "odd.svg"))


def test_results_show_themselves_in_a_notebook():
    results = [
        api.train("cliff", episodes=5),
        api.predict("random-walk", episodes=5),
        api.fit("cliff", api.collect("cliff", 200)),
    ]
    assert all(each._repr_png_().startswith(PNG) for each in results)


def test_a_plot_replaces_only_a_plot(tmp_path):
    (mine := tmp_path / "mine.png").write_bytes(PNG)
    (log := tmp_path / "log.csv").write_text("s,a,r,sp\n0,0,1,1\n1,0,0,0\n")
    assert run("fit", log, "--plot", mine).exit_code == 2
    assert mine.read_bytes() == PNG
    assert run("fit", log, "--plot", mine, "--force").exit_code == 0
    assert run("fit", log, "--plot", mine).exit_code == 0
    assert "must end in .png" in run("solve", "cliff", "--plot", tmp_path / "a.jpg").stderr


@pytest.mark.parametrize(("keys", "words"), [((), "The Cliff"), (("c", "n"), "1 SARSA")])
async def test_the_app_exports_what_it_draws(keys, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened(new_game("cliff")) as user:
        await user.press("up", *keys)
        await user.sees(words)
        await user.press("X")
        await user.sees("Export", "hatter-1")
        await user.press("down", *"a.svg", "enter")
        await user.sees("Exported")
    assert any(words in each for each in words_in(tmp_path / "a.svg"))


async def test_an_export_gets_a_name_that_is_free(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hatter-1.pdf").touch()
    async with opened(new_game("cliff")) as user:
        await user.press("X", "enter")
        await user.sees("Exported")
    assert (tmp_path / "hatter-2.png").read_bytes().startswith(PNG)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve gambler --method value-iteration --stages", "sweep 3"),
        (
            "compare cliff sarsa:alpha=0.1,1 --episodes 3 --first 2 --runs 2 --against alpha",
            "first 2",
        ),
    ],
)
def test_stages_and_sweeps_are_drawn(command, words, tmp_path):
    run(*command.split(), "--plot", tmp_path / "out.svg")
    assert any(words in each for each in words_in(tmp_path / "out.svg"))

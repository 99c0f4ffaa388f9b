"""Every command that needs no terminal, from its start to its exit, and saves."""

import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.report import LEVELS, Bench, Row, clocked, hatter, peak_megabytes
from hatter_tui import api

QUICK = {
    ("--help",): "0.3",
    ("levels",): "0.3",
    ("learners",): "",
    ("check", "cliff"): "0.6",
    ("solve", "cliff"): "0.6",
    ("solve", "casino"): "0.6",
    ("solve", "frozen-lake"): "0.6",
    ("solve", "four-rooms"): "0.6",
    ("train", "cliff", "--episodes", "100"): "",
}


def rows(bench: Bench) -> Iterator[Row]:
    for arguments, target in QUICK.items():
        yield Row(" ".join(arguments), "", clocked(partial(hatter, *arguments), 5), "s", target)
    maze = bench.folder / "new.toml"
    yield Row("new maze", "", clocked(partial(hatter, "new", "maze", maze), 1), "s")

    data, save = bench.folder / "steps.csv", bench.folder / "game.hatter"
    for name in LEVELS:
        level, short = bench.level(name), name in ("casino", "cliff")
        jobs = {
            "check": ("check", level),
            "solve": ("solve", level),
            "evaluate": ("evaluate", level),
            "collect 1 M steps": ("collect", level, "--steps", 10**6, "-o", data),
            "fit 1 M rows, lspi": ("fit", level, data, "--learner", "lspi"),
            "fit 1 M rows, fqi": ("fit", level, data, "--learner", "fqi"),
            "train 1 M steps and save": ("train", level, "--steps", 10**6, "--save", save),
            "go on from that save": ("train", save, "--steps", 1),
        }
        if short:  # elsewhere these episodes are millions of steps long
            jobs["evaluate, td0"] = "evaluate", level, "--method", "td0"
            jobs["compare"] = "compare", level, "sarsa", "q-learning"
        for what, arguments in jobs.items():
            yield Row(what, name, clocked(partial(hatter, *arguments), 3 if short else 1), "s")
            if what.startswith("fit") and sys.platform == "linux":
                yield Row(what, name, peak_megabytes(*arguments), "MB", "under 500")
        yield Row("load a level, API", name, clocked(partial(api.load_level, level)), "s")

    game = api.Game(api.load_level("cliff"))
    for _ in game.run.slices(10**8, None, game.advance):
        pass
    for what, job in ("save", partial(api.save_game, game)), ("load", api.load_game):
        seconds = clocked(partial(job, save), 5)
        yield Row(f"{what} after 100 M steps", "cliff", 1000 * seconds, "ms", "under 100")
    yield Row("a save after 100 M steps", "cliff", save.stat().st_size / 1e6, "MB", "under 5")

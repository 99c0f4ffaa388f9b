import errno
import io
import json
import os
import random
import shutil
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from hatter_tui.errors import HatterError
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.saves import autosaver, reading, store
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.writing import Packed, pack, save_game
from hatter_tui.jit import Compile
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.solvers.exact import solve
from tests.helpers import CASES, MIXED, assert_same_run, level_of, light


@pytest.fixture(scope="module")
def game():
    """Every learner has had a turn, and so has the person."""
    game = Game(level_of(MIXED), seed=7, compile=Compile.NEVER)
    for _ in range(9):
        game.move(0)
    for learner in REGISTRY:
        game.choose(learner, light(learner))
        game.drive(steps=25)
    game.choose("n-step-sarsa")
    game.drive(steps=2)
    return game


@pytest.fixture
def saved(game, tmp_path):
    save_game(game, tmp_path / "game.hatter")
    return tmp_path / "game.hatter"


def rewritten(path, name, change):
    """The save with one member changed, and its checksums mended."""
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    if name.endswith(".json"):
        described = json.loads(members[name])
        change(described)
        members[name] = json.dumps(described)
    else:
        stream = io.BytesIO()
        np.save(stream, change(np.load(io.BytesIO(members[name]))))
        members[name] = stream.getvalue()
    with zipfile.ZipFile(path.with_name("changed.hatter"), "w") as archive:
        for each, data in members.items():
            archive.writestr(each, data)
    return path.with_name("changed.hatter")


def test_a_save_holds_everything(game, saved):
    opened = load_game(saved)
    for name, run in game.runs.items():
        assert_same_run(run, opened.runs[name])
        assert run.settings == opened.runs[name].settings
    assert opened.run.learner is game.run.learner
    assert opened.history.own.tolist() == game.history.own.tolist()
    assert opened.history.log.seen.tolist() == game.history.log.seen.tolist()
    assert opened.score(YOU).recent.tolist() == game.score(YOU).recent.tolist()
    assert (opened.left_at, opened.finished) == (game.left_at, game.finished)


def test_format_1_opens_whole_for_good():
    opened = load_game(CASES / "saves/format-1.hatter", compile=Compile.NEVER)
    with np.load(CASES / "saves/format-1.hatter") as arrays:
        for number, run in enumerate(opened.runs.values()):
            assert run.agent.q.tolist() == arrays[f"runs/{number}/q"].tolist()
    assert (len(opened.runs), opened.steps, len(opened.history.own)) == (13, 336, 9)
    for learner in list(opened.runs):
        opened.choose(learner)
        opened.drive(steps=3)
    assert opened.steps == 375


def test_the_example_opens():
    opened = load_game(Path(__file__).parents[2] / "saves/example.hatter")
    assert (opened.level.name, set(opened.runs)) == ("The Cliff", {"q-learning", "sarsa"})


def test_damage_is_refused_or_harmless(tmp_path):
    game, path = Game(level_of(MIXED), "dyna-q"), tmp_path / "game.hatter"
    game.drive(steps=30)
    save_game(game, path)
    whole, dice, refused = path.read_bytes(), random.Random(0), 0
    for attempt in range(400):
        data = bytearray(whole[: dice.randrange(len(whole))] if attempt % 4 == 0 else whole)
        for _ in range(dice.randint(1, 3) if data else 0):
            data[dice.randrange(len(data))] = dice.randrange(256)
        path.write_bytes(data)
        try:
            assert_same_run(load_game(path).run, game.run)
        except HatterError as error:
            refused += str(error).startswith(f"Cannot open {path}")
    assert refused > 300


def test_no_index_out_of_range_gets_through(game, saved):
    indices = [
        f"runs/{number}/{name}.npy"
        for number, run in enumerate(game.runs.values())
        for name, array in run.state().arrays.items()
        if array.dtype.kind in "iu" and name not in ("refit_due", "setbacks")
    ]
    for name in [*(each for each in indices if "memory" in each), *indices[:3], "history/seen.npy"]:
        with pytest.raises(HatterError, match="do not agree"):
            load_game(
                rewritten(saved, name, lambda array: np.full(array.shape, -1).astype(array.dtype))
            )


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("game.json", lambda g: g.update(format=6), "newer Hatter"),
        ("game.json", lambda g: g.update(chosen="nobody"), "do not agree"),
        ("game.json", lambda g: g.update(steps=3), "do not agree"),
        ("game.json", lambda g: g.update(seed=-1), "damaged"),
        ("game.json", lambda g: g["level"].update(text="[grid]\nmap='SG'"), "do not agree"),
        ("game.json", lambda g: g["runs"][0]["place"].update(state=3), "do not agree"),
        ("game.json", lambda g: g["runs"][0]["place"].update(last_state=2, last_action=1), "agree"),
        ("game.json", lambda g: g["runs"][0]["settings"].update(alpha=9), "alpha must be"),
        ("game.json", lambda g: g["runs"][0].update(learner="x.py"), "no learner"),
        ("game.json", lambda g: g["scores"]["you"].update(totals=[]), "do not agree"),
        ("game.json", lambda g: g["scores"]["you"].update(milestones=[0] * 99), "do not agree"),
        ("runs/0/q.npy", np.zeros_like, "do not agree"),
        ("runs/0/q.npy", lambda q: q[:-1], "do not agree"),
        ("runs/0/q.npy", lambda q: q.astype(object), "do not agree"),
    ],
)
def test_an_inconsistent_or_newer_save_is_refused(saved, name, change, message):
    with pytest.raises(HatterError, match=message):
        load_game(rewritten(saved, name, change))


def test_an_oversized_save_is_refused(saved, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 100)
    with pytest.raises(HatterError, match="larger than"):
        load_game(saved)


def test_a_full_disk_leaves_the_old_save(game, saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(HatterError, match="No space left"):
        save_game(game, saved)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]


def test_a_save_replaces_no_other_kind_of_file(game, tmp_path):
    (tmp_path / "level.toml").write_text("mine")
    with pytest.raises(HatterError, match="not a save"):
        save_game(game, tmp_path / "level.toml")
    assert (tmp_path / "level.toml").read_text() == "mine"


def test_two_apps_do_not_clobber_each_other(game):
    packed, path = pack(game), store.path_for("a/../b")
    assert store.SaveSlot().save(packed, path) == path == store.saves()[0]
    one, other = store.SaveSlot(path), store.SaveSlot(path)
    assert one.save(packed, path) == one.save(packed, path) == path
    assert other.save(packed, path).name == "a-..-b-2.hatter"
    kept = {one.autosave(packed), other.autosave(packed)}
    latest = one.autosave(packed)
    autosaves = set(filter(store.is_autosave, store.saves()))
    assert len(autosaves) == 2
    assert autosaves - kept == {latest}


def test_two_apps_that_save_at_once_get_a_file_each(game, monkeypatch):
    packed, path, write = pack(game), store.path_for("cliff"), Packed.write

    def slowly(packed, path):
        time.sleep(0.1)
        write(packed, path)

    monkeypatch.setattr(Packed, "write", slowly)
    with ThreadPoolExecutor(3) as pool:
        written = set(pool.map(lambda _: store.SaveSlot().save(packed, path), range(3)))
    assert {each.stem for each in written} == {"cliff", "cliff-2", "cliff-3"}


def test_each_players_falls_and_each_learner_set_aside_are_saved(tmp_path):
    game, fell = Game("cliff", compile=Compile.NEVER), {YOU: 1}
    game.move("east")
    for learner in "q-learning", "sarsa", "mc":
        game.choose(learner)
        game.drive(steps=200)
        fell[learner] = (game.history.moves(game.steps - 200)["reward"] == -100).sum()
    trained = game.run
    game.fresh_learner(), game.drive(steps=3), game.fresh_learner()
    save_game(game, tmp_path / "game.hatter")
    opened = load_game(tmp_path / "game.hatter")
    assert opened.falls.get("mc", 0) == 0
    opened.undo_fresh_learner()
    assert opened.falls == fell
    assert all(fell.values())
    assert opened.run.agent.q.tolist() == trained.agent.q.tolist()


def test_format_1_gets_back_each_players_falls_and_what_only_went_wrong():
    # The person fell once, and then each of two learners drove for 200 steps.
    opened = load_game(CASES / "saves/format-1-falls.hatter")
    falls = opened.history.moves()["reward"] == -100
    assert opened.falls == {YOU: 1, "q-learning": falls[1:201].sum(), "sarsa": falls[201:].sum()}
    start = opened.level.world.starts[0]
    assert opened.run.agent.setbacks[start].tolist() == [0, *opened.run.agent.visits[start, 1:]]


def test_format_1_keeps_the_level_that_it_was_played_on():
    opened = load_game(CASES / "saves/format-1-spaces.hatter")
    assert "#S...G#" in opened.level.source.text
    assert (solve(opened.level.world).start_value, opened.score(YOU).best) == (29, 29)


def test_old_autosaves_go_but_not_the_longest_game_or_an_earlier_hatters(home, monkeypatch):
    monkeypatch.setattr(autosaver, "GAMES_KEPT", 3)
    (home / "saves").mkdir(parents=True)
    shutil.copy(CASES / "saves/format-1.hatter", home / "saves/autosave-old-0123abcd.hatter")
    for age, steps in enumerate((99, 21, 22, 23, 24, 25)):
        kept = autosaver.Autosaver(Game("casino", compile=Compile.NEVER))
        kept.game.drive(steps=steps)
        kept.autosave()
        os.utime(kept.slot.latest, (age, age))
    assert sorted(reading.read_contents(each).steps for each in store.saves()) == [
        23,
        24,
        25,
        99,
        336,
    ]


def test_format_2_opens_whole_and_plays_on():
    path = CASES / "saves/format-2-mc.hatter"
    opened = load_game(path, compile=Compile.NEVER)
    with np.load(path) as arrays:
        assert np.array_equal(opened.run.agent.q, arrays["runs/0/q"])
        totals = json.loads(arrays["game.json"])["scores"]["mc"]["totals"]
    assert opened.run.settings["cut_after"] == 0  # as it was played, whatever the level now says
    assert opened.score("mc").log_curve()[1] == pytest.approx(np.diff(totals))
    opened.drive(episodes=1)
    assert opened.score("mc").episodes == len(totals)


def test_format_3_plays_on_as_it_did_when_it_was_written():
    opened = load_game(CASES / "saves/format-3.hatter", compile=Compile.NEVER)
    assert list(opened.runs) == ["sarsa-lambda", "mc", "lspi", "sarsa"]
    assert (opened.drive(episodes=2).tolist(), opened.steps) == ([-3033, -290], 749)

import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatter_tui.errors import HatterError
from hatter_tui.files import BUILTIN_LEVELS
from hatter_tui.levels.editing.draft import ClashError, open_draft
from hatter_tui.levels.editing.recovery import Recovery
from hatter_tui.levels.grid import edits
from hatter_tui.levels.grid.map_splicing import update_keys
from hatter_tui.levels.load import load_level
from tests.helpers import CASES

FILES = sorted([*BUILTIN_LEVELS.glob("*.toml"), *(CASES / "typed").iterdir()])


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"S..G\n")
    return tmp_path / "a.txt"


def painted(path):
    draft = open_draft(path)
    draft.change(edits.paint(draft.source, [(0, 1)], "T"))
    return draft


@pytest.mark.parametrize("original", FILES, ids=lambda path: path.name)
def test_saving_an_untouched_level_changes_no_byte(original, tmp_path):
    draft = open_draft(original, copy=True)
    draft.save(tmp_path / original.name)
    draft.change(update_keys(draft.source, (), {"hint": "Another."}))
    draft.undo()
    draft.save(draft.home)
    assert draft.home.read_bytes() == original.read_bytes()


@given(st.sampled_from(FILES), st.integers(0), st.integers(0, 9), st.text("\r\n\t\ufeff\0 '#[é"))
def test_nor_does_saving_a_mutated_one(tmp_path_factory, original, at, cut, junk):
    text = original.read_bytes().decode()
    at %= len(text)
    path = tmp_path_factory.getbasetemp() / f"mutated{original.suffix}"
    path.write_bytes(data := (text[:at] + junk + text[at + cut :]).encode())
    open_draft(path).save(path)
    assert path.read_bytes() == data


def test_a_stroke_is_undone_whole_and_redone(path):
    draft, stroke = open_draft(path), object()
    for column in 1, 2:
        draft.change(edits.paint(draft.source, [(0, column)], "T"), stroke)
    draft.undo()
    assert (draft.source.text, draft.unsaved) == ("S..G\n", False)
    draft.redo()
    assert (draft.source.text, draft.unsaved) == ("STTG\n", True)


def test_a_built_in_level_is_a_copy_and_cannot_be_replaced(home):
    draft = open_draft("cliff")
    assert draft.home is None
    assert draft.place_for(draft.free_name()) == home / "levels" / "my-cliff.toml"
    with pytest.raises(HatterError, match="built-in"):
        draft.save(BUILTIN_LEVELS / "cliff.toml", overwrite=True)


def test_other_files_and_outside_changes_are_not_overwritten_unasked(path):
    draft, other = painted(path), path.with_name("b.txt")
    for target, words in (other, "already"), (path, "changed"):
        target.write_bytes(b"S.HG\n")
        with pytest.raises(ClashError, match=words):
            draft.save(target)
        assert target.read_bytes() == b"S.HG\n"
    draft.save(path, overwrite=True)
    assert path.read_bytes() == b"ST.G\n"


def test_a_bare_map_that_became_toml_needs_a_new_file(path):
    draft = open_draft(path)
    draft.change(update_keys(draft.source, (), {"gamma": 0.5}))
    assert draft.home is None
    assert draft.place_for(draft.free_name()) == path.with_suffix(".toml")


def test_recovered_work_does_not_hide_a_later_change_to_the_file(path):
    Recovery(painted(path)).close()
    path.write_bytes(b"S.HG\n")
    draft = open_draft(path)
    recovery = Recovery(draft)
    os.utime(recovery.left_behind().path, (1, 1))
    recovery.restore(recovery.left_behind())
    assert draft.source.text == "ST.G\n"
    with pytest.raises(ClashError):
        draft.save(path)
    draft.change(replace(draft.source, text="S.HG\n"))
    recovery.keep_up()
    assert recovery.left_behind() is None


def test_a_copy_is_left_alone_while_its_editor_is_open(path):
    first, second = Recovery(painted(path)), Recovery(open_draft(path))
    first.keep_up()
    assert second.left_behind() is None
    first.close()
    assert second.left_behind().path.read_text() == "ST.G\n"


def test_unsaved_work_is_found_from_a_save_of_the_level_and_goes_back_to_its_file(path):
    Recovery(painted(path)).close()
    draft = open_draft(replace(load_level(path), path=None))
    recovery = Recovery(draft)
    recovery.restore(recovery.left_behind())
    draft.save(draft.home)
    assert path.read_text() == "ST.G\n"

import re
import tomllib

import pytest

from hatter_tui.errors import HatterError
from hatter_tui.files import BUILTIN_LEVELS
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import read_typed, update
from hatter_tui.levels.format.toml_edits import put
from hatter_tui.levels.grid.schema import GRID
from hatter_tui.levels.load import build_level
from hatter_tui.levels.registry import KINDS, LEVEL
from hatter_tui.levels.rooms import edits
from hatter_tui.levels.rooms.generators import STARTER, deal_casino

SPELLINGS = {
    "starter": STARTER,
    "windows": "\ufeff" + STARTER.replace("\n", "\r\n"),
    "dealt": deal_casino(1),
    "arrays of tables": (
        'start = ["a", "b"]\n[[rooms.a.machines.m]] # one\nto = "b"\n\n[[rooms.a.machines.m]]\n'
        "reward = 1 # two\n[[rooms.b.machines.n]]\nto = 'a'\n[[rooms.a.machines.o]]\nreward = 2"
    ),
    "dotted": (
        "start.a = 1\nrooms.a.machines.m = [{to='b'},{reward=1}] # one\n"
        "rooms . 'b' . machines.n = [ # two\n {to='a'}, # three\n {} # four\n]\n"
    ),
    "inline": "rooms = { a = { machines = { m = [{ to = 7 }, {}] } }, 7.machines.n = [{}] } # c",
    "flat": "[rooms]\n  a = { machines = { m = [{ to = 'b' }] } }\n  b.machines.n = [{}]\n",
}


def comments(source):
    """All but the starter's example of a name, which a real name replaces."""
    found = re.findall(r"#[^\r\n]*", source.text)
    return [each for each in found if not each.startswith('# name = "My casino"')]


def test_a_name_takes_the_place_of_the_starters_example():
    source = Source("toml", '# name = "My garden"  # the title\ngamma = 1\n', "t")
    assert update(source, (), {"name": "Lawn"}).text == 'name = "Lawn"\ngamma = 1\n'


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_rooms_can_be_changed_however_they_are_spelt(text):
    source = Source("toml", text, "t")
    world = build_level(source).world

    def built(edited):
        assert comments(edited) == comments(source)
        assert ("\r\n" in text) == (edited.text.count("\r\n") == edited.text.count("\n") > 0)
        return build_level(edited)

    assert built(update(source, (), {"name": 'A "B"', "gamma": 0.5})).name == 'A "B"'
    grown = built(edits.add_room(source, "new one", {"name": "New"}))
    assert list(grown.world.state_names) == [*world.state_names, "new one"]
    assert grown.layout.rooms[-1].name == "New"
    for key in edits.outline(source):
        if len(key) == edits.IS_ROOM:
            renamed = built(edits.rename(source, key, "été 2")).world
            assert "été 2" in renamed.state_names
            assert renamed.next_state.tolist() == world.next_state.tolist()
            assert renamed.starts.tolist() == world.starts.tolist()
            assert "Hi" in [r.name for r in built(update(source, key, {"name": "Hi"})).layout.rooms]
            more = built(edits.add_machine(source, key, "extra")).world
            assert more.n_actions.sum() == world.n_actions.sum() + 1
        elif len(key) == edits.IS_MACHINE:
            longer = edits.add_card(source, key, {"reward": 77})
            assert len(edits.outline(longer)) == len(edits.outline(source)) + 1
            assert "77" not in edits.remove(longer, _last_under(longer, key)).text
        else:
            assert 77 in built(update(source, key, {"reward": 77, "to": None})).world.reward
        try:
            shorter = edits.remove(source, key)
        except HatterError as error:
            assert "its last" in str(error)
        else:
            left = [each for each in edits.outline(source) if each[: len(key)] != key]
            assert len(edits.outline(shorter)) == len(left)


def _last_under(source, key):
    return [each for each in edits.outline(source) if each[: len(key)] == key][-1]


@pytest.mark.parametrize("path", sorted(BUILTIN_LEVELS.glob("*.toml")), ids=lambda path: path.stem)
def test_a_key_added_and_removed_leaves_every_byte(path):
    text = path.read_text(encoding="utf-8")
    data = tomllib.loads(text)
    [kind] = data.keys() & KINDS.keys()
    table = ("rooms", next(iter(data["rooms"])), "machines") if kind == "rooms" else (kind,)
    for key in ("extra",), (*table, "extra"):
        added = put(text, key, 3)
        assert added.replace("extra = 3\n", "") == text != added
        assert put(added, key, None) == text


@pytest.mark.parametrize(
    ("text", "key", "value", "after"),
    [
        ("a = 1  # why\n", ("a",), "2/3", 'a = "2/3"  # why\n'),
        ("a = 1  # why\nb = 2\n", ("a",), None, "# why\nb = 2\n"),
        ("t = { a = 1, b = 2 }", ("t", "b"), None, "t = { a = 1 }"),
        ("t = { a = 1, b = 2 }", ("t", "a"), None, "t = { b = 2 }"),
        ("t = { a = 1 }", ("t", "b"), True, "t = { a = 1, b = true }"),
        ("t = [\n  1, # one\n]", ("t", 1), 2, "t = [\n  1, # one\n  2,\n]"),
        ("[t]\na = 1\n\n[u]\n", ("t", "v", "k"), 2, "[t]\na = 1\n\n[t.v]\nk = 2\n\n[u]\n"),
        ("# head\n[t]\n", ("a",), 1, "# head\na = 1\n\n[t]\n"),
    ],
)
def test_an_edit_looks_typed_by_hand(text, key, value, after):
    assert put(text, key, value) == after


@pytest.mark.parametrize(
    ("name", "kind", "typed", "value"),
    [
        ("slip", value_types.PROBABILITY, "0.2", 0.2),
        ("slip", value_types.PROBABILITY, "1/3", "1/3"),
        ("slip", value_types.PROBABILITY, "20%", 0.2),
        ("reward", value_types.NUMBER, " −5 ", -5),
        ("name", value_types.LINE, "12", "12"),
        ("name", value_types.LINE, "", None),
        ("wind", GRID["wind"].kind, "0 1, -2", [0, 1, -2]),
        ("start", LEVEL["start"].kind, "a, b", ["a", "b"]),
        ("start", LEVEL["start"].kind, "a = 3, b = 1", {"a": 3, "b": 1}),
    ],
)
def test_what_is_typed_in_a_form(name, kind, typed, value):
    assert read_typed(name, kind, typed) == value


@pytest.mark.parametrize("typed", ["nan", "1e99", "1,000", "lots"])
def test_a_wrong_number_is_refused(typed):
    with pytest.raises(HatterError, match="reward must be a finite number"):
        read_typed("reward", value_types.NUMBER, typed)

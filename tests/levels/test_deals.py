import pytest

from hatter_tui.errors import HatterError
from hatter_tui.levels.load import load_level
from tests.helpers import run


@pytest.mark.parametrize(("kind", "flags"), [("casino", []), ("maze", ["--size", "11x7"])])
def test_a_deal_is_the_level_that_its_number_makes(kind, flags, tmp_path):
    path = tmp_path / "made.toml"
    assert run("new", kind, path, "--seed", 42, *flags).exit_code == 0
    assert load_level(f"{kind}-42").source.text == path.read_text("utf-8")
    assert load_level(f"{kind}-43").source.text != path.read_text("utf-8")


def test_a_level_of_that_name_comes_before_the_deal(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels/maze-1.toml").write_text('name = "Mine"\n[grid]\nmap = "SG"\n')
    assert load_level("maze-1").name == "Mine"
    with pytest.raises(HatterError, match="no level or file"):
        load_level("maze-one")

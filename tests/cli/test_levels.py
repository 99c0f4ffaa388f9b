import subprocess
import sys

from tests.helpers import run, run_json


def test_levels_are_listed_in_groups_with_the_users_last(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "mine.toml").write_text('name = "a [/] b"\ndescription = "My own."')
    shown = run("levels").stdout
    words = ["Start here", "casino", "cliff", "Wonderland", "Your levels", "a [/] b", "My own."]
    assert sorted(words, key=shown.index) == words
    last = run_json("levels")["levels"][-1]
    assert (last["key"], last["name"], last["builtin"]) == ("mine", "a [/] b", False)


def test_listing_builds_nothing():
    script = "import sys, hatter_tui.cli.levels; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

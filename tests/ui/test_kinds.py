"""A new kind of world needs its own code and a line in each registry, and nothing else."""

import os
import subprocess
import sys
from pathlib import Path


def test_a_third_kind_works_in_the_commands_and_on_every_screen(home):
    path = home / "levels" / "hall.toml"
    path.parent.mkdir(parents=True)
    path.write_text("gamma = 1\n[corridor]\nlength = 3\n")
    # In a process of its own, since screens take the kinds' keys when they are imported.
    done = subprocess.run(
        [sys.executable, "-m", "tests.ui.corridor", str(path)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert "ok. 3 paces, best return -3 at gamma 1." in done.stdout
    assert "Walk on." in done.stdout
    screens = "ReviewScreen DuelScreen RaceScreen PlanningLab EditorScreen Picker"
    assert done.stdout.split()[-6:] == screens.split()

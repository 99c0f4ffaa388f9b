import subprocess
import sys

import pytest

LOADED = """
import sys
from hatter_tui.cli.main import hatter
hatter(sys.argv[1:], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize(
    "command", ["--help", "levels", "check cliff", "solve frozen-lake", "train cliff --steps 50"]
)
def test_a_small_job_loads_nothing_heavy(command):
    arguments = [sys.executable, "-c", LOADED, *command.split()]
    loaded = set(subprocess.run(arguments, capture_output=True, check=True).stderr.decode().split())
    assert "hatter_tui" in loaded
    assert not loaded & {"numba", "scipy", "textual", "matplotlib", "sklearn", "gymnasium"}

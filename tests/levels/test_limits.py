import os
import subprocess
import sys

import pytest

from tests.levels.building import build, grid_text

MACHINES = "".join(f"m{number} = [{{}}]\n" for number in range(64))
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from hatter_tui.cli.main import main
main()
"""


def test_the_limits_themselves_are_allowed():
    assert build("[rooms.a.machines]\n" + MACHINES).world.width == 64
    assert build("S" + "#" * 1_999_999, "txt").world.n_states == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_levels_past_a_limit_are_refused_under_a_one_gigabyte_cap(tmp_path):
    gusts = f"moves = 8\nslip = 0.1\ngust = 0.1\nwind = {[1] * 1400}"
    cases = {
        "bytes.txt": ("." * (16 * 2**20 + 1), "16 MB"),
        "square.txt": (("S" * 4000 + "\n") * 4000, "2,000,000 cells"),
        "tall.txt": ("S\n" * 8_000_000, "2,000,000 cells"),
        "cups.txt": ("S" + "T" * 1_999_999, "2^1999999"),
        "one-cup.txt": ("ST" + "." * 999_999, "at most 0 pickups"),
        "fan.txt": (("SC" * 500 + "\n") * 1000, "50,000,000 outcomes"),
        "gusts.toml": (grid_text(["S" + "." * 1399] * 1400, gusts), "50,000,000 outcomes"),
        "machines.toml": (f"[rooms.a.machines]\n{MACHINES}more = [{{}}]", "limit is 64"),
    }
    for name, (text, _) in cases.items():
        (tmp_path / name).write_text(text)
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, "check", *cases],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 2
    for line, (name, (_, words)) in zip(result.stderr.splitlines(), cases.items(), strict=True):
        assert line.startswith(f"{name}:")
        assert words in line

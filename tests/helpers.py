import json
from pathlib import Path

from click.testing import CliRunner

from hatter_tui.cli.main import hatter

CASES = Path(__file__).parent / "cases"


def run(*arguments):
    """Run a command in this process. A traceback fails the test."""
    return CliRunner().invoke(hatter, [str(each) for each in arguments], catch_exceptions=False)


def run_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=_not_strict_json)


def _not_strict_json(constant):
    raise AssertionError(f"{constant} is not JSON")

import re
from pathlib import Path

import pytest

from tests.helpers import run, run_json

GUIDE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("level", "words"),
    [("clif", 'Did you mean "cliff"'), ("gym:Taxi-v4", "no text to edit"), ("cliff", "terminal")],
)
def test_what_cannot_be_edited_says_why(level, words):
    result = run("edit", level)
    assert result.exit_code == 2
    assert words in result.output


@pytest.mark.parametrize(
    ("text", "value"), re.findall(r"```toml\n(.*?)```.*?best value is (-?[\d.]*\d)", GUIDE, re.S)
)
def test_the_guide_s_levels_are_sound_and_worth_what_it_says(tmp_path, text, value):
    (tmp_path / "level.toml").write_text(text, encoding="utf-8")
    (level,) = run_json("check", tmp_path / "level.toml")["levels"]
    assert level["problems"] == []
    assert level["start_value"] == pytest.approx(float(value), abs=0.005)

import csv

import pytest

from hatter_tui import api
from hatter_tui.grading import learners, planners, worker
from hatter_tui.grading.marks import mark_of
from tests.grading.submissions import RIGHT, STUDENTS, WRONG, Q
from tests.helpers import run, run_json


def marked(method, text, folder, **settings):
    """In this process, which is quicker."""
    (path := folder / "mine.py").write_text(text, "utf-8")
    plans = method == "value-iteration"
    names = planners.NAMES if plans else learners.NAMES
    return mark_of("", names, list(worker.outcomes_of(str(path), method, plans, settings)))


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rule_passes_however_it_is_written(name, tmp_path):
    mark = marked(*RIGHT[name], tmp_path)
    assert (mark.passed, mark.points) == (True, mark.out_of), mark.message


@pytest.mark.parametrize("name", WRONG)
def test_a_planted_mistake_is_caught_and_named(name, tmp_path):
    method, text, words = WRONG[name]
    mark = marked(method, text, tmp_path)
    assert (mark.passed, words in mark.message) == (False, True), mark.message


def test_a_teacher_can_insist_on_one_form(tmp_path):
    assert not marked(*RIGHT["accumulating traces"], tmp_path, traces="replacing").passed


def test_an_accident_costs_only_its_own_row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "=SUM(1).py": ("print('hello')\nopen('litter', 'w')\n" + Q, "Right on every check"),
        "sleeps.py": ("import time\ntime.sleep(99)", "stopped after 3 seconds"),
        "exits.py": ("import os\nos._exit(0)", "exited or crashed"),
        "raises.py": (Q + "    input()", "raises.py:5: EOFError"),
        "grows.py": (Q + "    bytearray(2**31)", "more than 1,024 MB"),
    }
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    flags = ["--seconds", 3, "--csv", "marks.csv"]
    marks = run_json("grade", "q-learning", *files, "absent.py", *flags)["submissions"]
    assert [(m["file"], m["passed"], m["points"]) for m in marks] == [
        ("=SUM(1).py", True, 7),
        *((name, False, 0) for name in [*list(files)[1:], "absent.py"]),
    ]
    for mark, (_, words) in zip(marks, files.values(), strict=False):
        assert words in mark["message"]
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8").splitlines()))
    assert (rows[0]["file"], rows[0]["points"]) == ("'=SUM(1).py", "7")
    assert not (tmp_path / "litter").exists()


def test_a_teachers_own_file_is_the_standard(tmp_path):
    standard, wrong = STUDENTS / "reinforce.py", tmp_path / "wrong.py"
    wrong.write_text(standard.read_text("utf-8").replace("agent.gamma * g", "g"), "utf-8")
    [mark] = api.grade(f"{standard}:rate=0.1", [wrong])
    assert "leaves out the discount" in mark.message


def test_only_some_methods_can_be_graded():
    result = run("grade", "lspi", "mine.py")
    assert (result.exit_code, "Give q-learning, sarsa" in result.stderr) == (2, True)

from tests.helpers import run, run_json
from tests.lessons.writing import EVERY_KIND, saved


def test_the_list_has_the_tour_and_then_the_users_lessons_but_not_their_levels(home):
    saved(home / "lessons", EVERY_KIND)
    saved(home / "lessons", '[grid]\nmap = "SG"', "hall.toml")
    lessons = run_json("lesson")["lessons"]
    assert [each["key"] for each in lessons[-2:]] == ["lspi", "small"]
    assert "Tea now, or tea later" in run("lesson").stdout
    assert run_json("lesson", "small", "--check", "--seeds", 2)["holds"]


def test_a_check_gives_the_facts_of_each_page():
    report = run_json("lesson", "3", "--check", "--seeds", 1)
    assert report["pages"][1]["facts"]["best.value"] == -13


def test_a_false_claim_fails_with_1_and_a_mistake_with_2(tmp_path):
    false = run("lesson", saved(tmp_path, EVERY_KIND.replace('"north"', '"south"')), "--check")
    assert false.exit_code == 1
    assert "FAILS  wary.first is south" in false.stdout and "1 of 2 claims hold" in false.stdout
    wrong = run("lesson", saved(tmp_path, EVERY_KIND.replace("watch", "wacth")))
    assert wrong.exit_code == 2 and 'Did you mean "watch"' in wrong.stderr


def test_what_cannot_be_done_is_explained():
    for arguments, said in [
        (["sarza"], 'Did you mean "sarsa"'),
        (["sarsa"], "needs a terminal"),
        (["--check"], "needs the name"),
        (["sarsa", "--seeds", 3], "Add --check"),
    ]:
        result = run("lesson", *arguments)
        assert result.exit_code == 2 and said in result.stderr

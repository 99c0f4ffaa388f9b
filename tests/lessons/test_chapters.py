import pytest

from hatter_tui.lessons import prose
from hatter_tui.lessons.catalogue import find_lesson, lesson_catalogue
from hatter_tui.lessons.checking import check_lesson
from hatter_tui.lessons.lesson_run import LessonRun
from hatter_tui.lessons.reading import load_lesson

CHAPTERS = [entry for entry in lesson_catalogue() if entry.builtin]
SEEDS = 10  # of whole pages, most of which average 20 to 100 runs


def test_the_tour_has_every_topic_in_order():
    keys = "casino exploring cliff sarsa epsilon iteration rollouts mc-td offline features lspi"
    assert [entry.key for entry in CHAPTERS] == keys.split()


@pytest.mark.parametrize("entry", CHAPTERS, ids=lambda entry: entry.key)
def test_what_a_chapter_claims_is_what_happens(entry):
    lesson = load_lesson(entry.path)
    checked = check_lesson(lesson, SEEDS)
    assert len(checked) == len(lesson.pages) >= 3
    for each in checked:
        page = each.page
        assert page.run == "play" or (page.ask and page.claims)
        assert [verdict for verdict in each.verdicts if not verdict.holds] == []
        lines = prose.lines_of(page.explain, prose.WIDTH, each.facts)
        told = "".join(piece for line in lines for piece, _ in line)
        assert len(lines) < prose.ROWS
        assert any(is_fact for line in lines for _, is_fact in line)
        assert not set("{}∞") & set(told)


def test_the_edge_path_is_coloured_by_its_worth_with_the_wobble():
    lesson = load_lesson(find_lesson("cliff"))
    page = lesson.pages[2]
    [frame] = LessonRun(lesson).frames(page, watched=False)
    edge, wary = (picture.values[page.level.world.starts[0]] for picture in frame.pictures)
    assert edge == pytest.approx(frame.facts["edge.value"])
    assert edge < wary < -13

import random
import re

import pytest

from hatter_tui.errors import HatterError
from hatter_tui.lessons.lesson_run import LessonRun
from hatter_tui.lessons.prose import lines_of
from hatter_tui.lessons.reading import load_lesson
from tests.lessons.writing import EVERY_KIND, saved

MISTAKES = [
    ('summary = "One', 'sumary = "One', 'Did you mean "summary"'),
    ('level = "ledge"', 'level = "clif"', 'Did you mean "cliff"'),
    ('level = "ledge"', 'level = "gym:Taxi-v3"', "There is no level"),
    ('level = "ledge"', 'level = "../small.toml"', "There is no level"),
    ('level = "ledge"', 'level = "rule.py"', "There is no level"),
    ('method = "q-learning"', 'method = "rule.py"', 'no method "rule.py"'),
    ('method = "q-learning"', 'method = "q-lerning"', 'Did you mean "q-learning"'),
    ('method = "q-learning"', 'method = "sarsa", lable = "x"', 'Did you mean "label"'),
    ('run = "dp"', 'run = "trian"', 'Did you mean "train"'),
    ('title = "Words"', 'ask = "Words"', "needs an experiment"),
    ("alpha = 0.5", "alpah = 0.5", 'Did you mean "alpha"'),
    ("alpha = 0.5", "alpha = 7", "alpha must be"),
    ("alpha = 0.5", "planning = 5", "does not use planning"),
    ("epsilon = 0.2", "epsilon = 0,2", "with a point"),
    ("{you.score}", "{you.scor}", 'Did you mean "you.score"'),
    ('at_most = "q.best"', 'at_most = "q.bets"', 'Did you mean "q.best"'),
    ('at_most = "q.best", ', "", "A claim is written"),
    ('is = "north"', "above = 3", "is a word"),
    ("answer = 1", "answer = 3", "from 1 to 2"),
    ('["Up", "Down"]', '["Up"]', "two to four"),
    ("Which way?", "Is it {wary.first}?", "not known yet"),
    ("boards = []", 'boards = ["td"]', 'Did you mean "td0"'),
    ("episodes = 4", "episodes = 1e9", "100,000"),
    ("Only", "word " * 200, "Shorten"),
    ("SCG", "SCZ", '"Z"'),
    ("gamma = 1", "gama = 1", 'Did you mean "gamma"'),
]


@pytest.mark.parametrize(("right", "wrong", "said"), MISTAKES, ids=lambda text: text[:20])
def test_a_mistake_is_named_with_its_line(tmp_path, right, wrong, said):
    saved(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')", "rule.py")
    line = EVERY_KIND.count("\n", 0, EVERY_KIND.index(right)) + 1
    with pytest.raises(HatterError, match=rf"small\.toml:{line}: .*{re.escape(said)}"):
        load_lesson(saved(tmp_path, EVERY_KIND.replace(right, wrong, 1)))
    assert not (tmp_path / "ran").exists()


def test_a_mistake_under_a_heading_of_its_own_has_its_line(tmp_path):
    page = '[[page]]\nrun = "train"\n[page.cast.sarsa]\nalpha = 0.5\n'
    text = 'level = "cliff"\n' + page + page.replace("alpha", "alpah")
    with pytest.raises(HatterError, match=r"small\.toml:9: .*Did you mean"):
        load_lesson(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no pages"),
        ('[grid]\nmap = "SG"', "a level, not a lesson"),
        ("[[page]]", "Name a level"),
        ("[[page]]\n" * 51, "50 pages"),
        ("#" * 200_001, "200,000"),
        (f'[[page]]\nlevel = "a"\n[levels.a.grid]\nmap = "S{"." * 2600}G"', "2,500"),
        (EVERY_KIND.replace('run = "play"', 'run = "play"\nlevel = "cliff"'), "an earlier page"),
        (EVERY_KIND.replace("4\nruns = 2", "99999\nruns = 99"), "runs × episodes"),
    ],
    ids=lambda text: text[:12],
)
def test_what_is_no_lesson_or_too_large_is_refused(tmp_path, text, said):
    with pytest.raises(HatterError, match=said):
        load_lesson(saved(tmp_path, text))


def test_a_level_may_lie_beside_a_lesson_saved_on_windows(tmp_path):
    saved(tmp_path, "S..G", "hall.txt")
    text = '\ufefflevel = "hall.txt"\r\n[[page]]\r\ntext = """\r\none\r\ntwo"""\r\n'
    [page] = load_lesson(saved(tmp_path, text)).pages
    assert (page.level.world.n_states, page.text) == (3, "one\ntwo")


def test_words_wrap_by_their_width_on_screen_with_facts_filled_in():
    lines = lines_of("茶茶茶茶茶茶 is\n({a.optimal}) {x}\n\nend", 10, {"a.optimal": 0.5})
    texts = ["".join(piece for piece, _ in line) for line in lines]
    assert texts == ["茶茶茶茶茶", "茶 is", "(50%) {x}", "end"]


def mutated(dice):
    values = [
        "0",
        "1",
        "-1",
        "0.5",
        "nan",
        '""',
        '"x.y"',
        "[]",
        "[[1]]",
        "{}",
        "true",
        "1979-05-27",
    ]
    values += ['"casino"', '"bandit"', '"fit"', '"solve"', '"q"', '"route"', '"\\u0000"', "[{}, 1]"]
    lines = EVERY_KIND.splitlines()
    for _ in range(dice.randint(1, 2)):
        at, how = dice.randrange(len(lines)), dice.randrange(5)
        line, cut = lines[at], dice.randrange(len(lines[at]) + 1)
        spots = list(re.finditer(r'(?<== )("[^"]*"|[\d.]+|.*)', line))
        if how < 2 and spots:
            spot = dice.choice(spots)
            lines[at] = line[: spot.start()] + dice.choice(values) + line[spot.end() :]
        elif how == 2:
            lines.insert(dice.randrange(len(lines)), lines.pop(at))
        elif how == 3:
            lines[at] = line[:cut] + dice.choice("\"'[]{}=.,#\\ \0é") + line[cut + 1 :]
        else:
            del lines[at]
    return "\n".join(lines)


def test_no_mutation_gives_a_traceback(tmp_path):
    dice, ran, refused = random.Random(0), 0, 0
    for _ in range(300):
        try:
            lesson = load_lesson(saved(tmp_path, mutated(dice)))
        except HatterError as error:
            assert re.search(r"small\.toml:\d+: ", str(error))
            refused += 1
        else:
            page = dice.choice([page for page in lesson.pages if page.run])
            ran += bool(LessonRun(lesson).facts(page))
    assert ran > 30 and refused > 100

"""Small lessons for tests."""

from hatter_tui.lessons.lesson_run import LessonRun
from hatter_tui.lessons.reading import load_lesson

EVERY_KIND = '''title = "Small"
summary = "One page of each kind."
level = "ledge"

[[page]]
title = "Words"
text = "Only [b]words[/b] and {braces}."

[[page]]
run = "play"
epsilon = 0.2
explain = "You scored {you.score}."

[[page]]
run = "solve"
view = "route"
cast.wary = { epsilon = 0.1, gamma = 0.9 }
ask = "Which way?"
choices = ["Up", "Down"]
answer = 1
explain = """
It goes
{wary.first}."""
claims = [{ that = "wary.first", is = "north" }]

[[page]]
run = "dp"
cast.policy-iteration = {}

[[page]]
run = "train"
episodes = 4
runs = 2
watch = 3
cast.sarsa = { alpha = 0.5 }
cast.q = { method = "q-learning", label = "Q" }
claims = [{ that = "q.mean", at_most = "q.best", share = 1 }]

[[page]]
run = "predict"
episodes = 3
runs = 2
cast.td0 = {}
boards = []

[[page]]
run = "fit"
policy = "yours"
chart = true
cast.lspi = {}
explain = "Fitted {lspi.samples} steps, worth {lspi.value}."

[levels.ledge]
gamma = 1
max_steps = 40

[levels.ledge.grid]
map = """
...
SCG
"""
'''


def saved(folder, text, name="small.toml"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder / name


def facts_of(folder, page, level="cliff"):
    lesson = load_lesson(saved(folder, f'level = "{level}"\n[[page]]\n{page}'))
    return LessonRun(lesson).facts(lesson.pages[0])

import re
import sys

from hatter_tui.text.glossary import explanation, glossary
from hatter_tui.ui.widgets.panel import Tab
from tests.ui.driving import screen_classes

TERMS = [term for section in glossary().values() for term in section]


def test_each_term_stands_once_and_has_two_sentences():
    assert len(TERMS) == len(set(TERMS)) > 30
    assert [term for term in TERMS if len(re.findall(r"[.?](?: |$)", explanation(term))) != 2] == []


def test_every_panel_is_explained():
    named = {topic for screen in screen_classes() for topic in screen.TOPICS}
    modules = [module for name, module in sys.modules.items() if name.startswith("hatter_tui.ui")]
    named |= {
        each.name for module in modules for each in vars(module).values() if isinstance(each, Tab)
    }
    assert len(named) > 25
    assert named <= set(TERMS)

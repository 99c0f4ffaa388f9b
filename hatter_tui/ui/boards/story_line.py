"""The line that says what a learner is doing, on any screen where one is watched."""

from hatter_tui.game.story import Phase, Story
from hatter_tui.text.lines import Line

_STYLES = {Phase.FOUND: "honey bold", Phase.SETTLED: "mint bold", Phase.STUCK: "rose bold"}


def story_line(story: Story, key: str = "") -> Line:
    """`key` follows any advice."""
    advice = f" {story.advice}{key}." if story.advice else ""
    return [(f" {story.words}", _STYLES.get(story.phase, "lilac bold")), (advice, "text")]

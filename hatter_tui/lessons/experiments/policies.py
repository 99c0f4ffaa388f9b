"""The fixed policies that a page can name."""

from hatter_tui.game.collecting import policy_named
from hatter_tui.lessons.lesson import Page
from hatter_tui.world import Floats, World
from hatter_tui.world.policies import uniform_over


def trembling(world: World, policy: Floats, epsilon: float) -> Floats:
    """With chance ε any action, as an ε-greedy actor takes."""
    return (1 - epsilon) * policy + epsilon * uniform_over(world.real)


def policy_of(page: Page) -> Floats:
    world = page.level.world
    return trembling(world, policy_named(page.options["policy"], world), page.options["epsilon"])

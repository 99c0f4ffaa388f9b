"""The fixed policies that a lab can follow, two of which come from the game."""

from hatter_tui.game.controls import Controls
from hatter_tui.game.policies import policy_in, policy_named
from hatter_tui.learners.policies import Policy
from hatter_tui.threads import Progress
from hatter_tui.world import World

POLICIES = {
    "random": "the random policy",
    "optimal": "the optimal policy",
    "greedy": "the learner's greedy policy",
    "yours": "your own policy",
}
FROM_THE_GAME = ("greedy", "yours")


def lacking(controls: Controls | None) -> dict[str, str]:
    """Why a policy that comes from the game cannot be had."""
    if controls is None:
        return dict.fromkeys(FROM_THE_GAME, "play the level first")
    game = controls.game
    reasons = {} if len(game.history.own) else {"yours": "you have not moved yet"}
    return reasons if game.steps else reasons | {"greedy": "no play yet"}


def policy_of(name: str, world: World, controls: Controls | None, progress: Progress) -> Policy:
    if controls is None or name not in FROM_THE_GAME:
        return policy_named(name, world, progress)
    with controls.held() as game:
        return policy_in(game, mine=name == "yours", fresh=False)

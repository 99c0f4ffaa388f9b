"""Games with a player: the hand-over, rewind, the review, races, duels and saves."""

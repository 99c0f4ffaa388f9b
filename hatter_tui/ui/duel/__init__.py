"""The person against a learner: the duel, and blind play. Their rules are in `game/`."""

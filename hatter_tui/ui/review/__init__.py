"""The review of the person's episode, and the duel that follows it."""

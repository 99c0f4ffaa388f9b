"""The screen of a duel. Its rules are in `game/duel.py`."""

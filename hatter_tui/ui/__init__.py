"""The Textual app."""

import os

# Textual reads this when it is imported. At its usual 60, a key can wait 17 ms to be shown.
os.environ.setdefault("TEXTUAL_FPS", "200")

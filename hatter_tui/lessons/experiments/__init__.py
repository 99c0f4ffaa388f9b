"""The experiments that a lesson page can run. Each yields frames, and its facts with the last."""

"""The one stepping loop, and a learner running in it."""

"""The learning methods, their actors and their registry."""

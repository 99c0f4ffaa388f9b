"""The three labs. Each is a model that does the work, its tabs, and a screen."""

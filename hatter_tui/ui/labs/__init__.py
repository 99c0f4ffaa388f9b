"""The three laboratories. Each is a bench that does the work, its sheets, and a screen."""

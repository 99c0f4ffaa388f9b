"""The screen for browsing saves."""

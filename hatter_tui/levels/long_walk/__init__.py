"""The long random walk."""

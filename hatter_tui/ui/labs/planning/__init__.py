"""The laboratory of dynamic programming."""

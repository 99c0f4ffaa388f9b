"""The laboratory of prediction."""

"""The laboratory of offline learning."""

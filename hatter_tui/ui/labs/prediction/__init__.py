"""The prediction lab."""

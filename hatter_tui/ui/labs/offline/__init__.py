"""The offline learning lab."""

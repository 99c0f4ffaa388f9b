"""A level that is being edited: its draft, its recovery copy and its analysis. No screen."""

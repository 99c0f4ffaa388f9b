"""Level files: their format, their checks, and the catalogue."""

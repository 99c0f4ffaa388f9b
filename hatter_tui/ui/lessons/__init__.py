"""The screens of the lessons: their list, and one lesson page by page."""

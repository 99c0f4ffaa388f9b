"""Grading students' learners and planners, each in a process of its own."""

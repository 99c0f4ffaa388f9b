"""A large world as rows to search."""

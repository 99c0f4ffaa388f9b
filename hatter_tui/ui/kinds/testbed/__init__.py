"""The testbed's teapots."""

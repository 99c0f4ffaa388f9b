"""The screens of a race: live, and repeated over many seeds."""

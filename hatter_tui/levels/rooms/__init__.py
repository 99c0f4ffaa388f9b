"""The rooms kind of world: each room is a state, and each slot machine in it an action."""

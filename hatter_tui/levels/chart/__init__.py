"""What worlds of one or two state variables share: a chart of policy and value."""

"""The screens of a campaign: its stops, and the challenge at one of them."""

"""The review of the person's last episode."""

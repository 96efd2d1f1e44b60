"""What `new-variant` and `check` do. None of it is public."""

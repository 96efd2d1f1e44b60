"""A battle program, and what each of its operations means."""

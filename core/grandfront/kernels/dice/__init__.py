"""Counter-based dice."""

"""What a program holds: rules, games, decisions, views and saves."""

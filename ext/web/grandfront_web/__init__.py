"""The browser board."""

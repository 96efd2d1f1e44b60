"""Draws the world maps of the browser board. See README.md."""

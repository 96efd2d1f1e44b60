"""Plumbing that knows no game: names, files, size limits and matching."""

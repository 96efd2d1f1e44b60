"""What `grandfront import-triplea` runs. See docs/triplea.md; nothing here is for other programs to import."""

from grandfront_triplea.conversion import convert

__all__ = ["convert"]

"""Counts how often each rule and tech comes into play."""

from grandfront.lab.uses.watch import Watch

__all__ = ["Watch"]

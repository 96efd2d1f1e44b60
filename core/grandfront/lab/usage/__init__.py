"""Counts how often each rule and tech comes into play."""

from grandfront.lab.usage.counter import Watch

__all__ = ["Watch"]

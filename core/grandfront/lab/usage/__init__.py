"""Counts how often each rule and tech comes into play. docs/rule-uses.md says what one use is."""

from grandfront.lab.usage.counter import UsageCounter

__all__ = ["UsageCounter"]

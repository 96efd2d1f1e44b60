"""Counts how often each rule and tech comes into play. docs/rule-uses.md says what one use is."""

from grandfront.lab.usage.counter import UsageCounter
from grandfront.lab.usage.prevented import PreventedPurchases

__all__ = ["PreventedPurchases", "UsageCounter"]

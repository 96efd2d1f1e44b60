"""Battles in which every volley pools its strength, no modifier applies, and nobody retreats or chooses.

Their units often have many hit points, which makes too many states to solve, so they are sampled.
"""

"""Linear battles, which most land battles are.

Every round is one exchange of fire, and each side loses its units in one fixed order. So a side's whole state is a
single number, the hits that it has taken.
"""

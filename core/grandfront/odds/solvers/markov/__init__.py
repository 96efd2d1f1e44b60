"""Any battle, as a Markov chain whose state is the counts of both sides.

A salvo changes the two sides independently, so each side's states are numbered apart, and a state of the battle is a
pair of numbers. `states` caches what the rules do to each, `transitions` turns a volley into the states that it leads
to, and `round_walk` follows a pair through a round. On those stand `forward`, which solves a battle and keeps its
probability in `mass`; `backward`, which finds the chance of winning from every state; and `sampler`.
"""

"""Any battle, as a Markov chain over the states of its two sides."""

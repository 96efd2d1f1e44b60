"""Compiled kernels. They know no game, check their input once, and then run without the GIL."""

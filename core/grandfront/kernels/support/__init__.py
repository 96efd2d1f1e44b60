"""Containers and vector arithmetic for the kernels."""

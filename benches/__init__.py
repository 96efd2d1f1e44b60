"""The benchmarks. `make bench` runs them beside their peers."""

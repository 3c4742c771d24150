"""Benchmarks. Each runs its systems in one run, on the same cores."""

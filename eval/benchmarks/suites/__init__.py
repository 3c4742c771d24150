"""The suites that the ranker is fitted on and judged by, and the comparisons that the docs publish."""

"""Offline evaluation, benchmarks and the recipes of the shipped models."""

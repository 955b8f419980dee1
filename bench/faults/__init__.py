"""Faults, each run against a real site. docs/benchmarks.md has the commands and the results."""

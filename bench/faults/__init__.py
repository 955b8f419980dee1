"""Faults, each run against a real site. docs/faults.md has the commands and the results."""

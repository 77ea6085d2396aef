"""Figures measured on held-out text."""

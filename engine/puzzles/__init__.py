"""Puzzles for paper: some numbers are given, and nothing more is ever revealed."""

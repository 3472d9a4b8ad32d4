"""Boards, positions and puzzles drawn as text."""

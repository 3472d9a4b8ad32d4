"""Sets of boards that are chosen and ordered for a game."""

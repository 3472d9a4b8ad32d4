"""How hard a board feels to a player."""

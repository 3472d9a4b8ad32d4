"""From settings to a booklet of puzzles."""

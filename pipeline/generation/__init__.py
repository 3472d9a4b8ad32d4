"""From settings to proved boards: a whole bank, or one deal."""

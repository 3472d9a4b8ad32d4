"""From settings to a bank, and from a bank to its proof and report. Private."""

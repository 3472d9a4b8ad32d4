"""What a command may replace, and writing a file or a folder whole."""

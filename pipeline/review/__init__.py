"""The review of a played game: a verdict for each move, in words and on a page."""

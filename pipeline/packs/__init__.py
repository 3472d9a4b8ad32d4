"""Sets of boards that are chosen and ordered for a game."""

# The fields that say where a board stands in a campaign or a calendar. Each may be None.
# `replaces` lists the ids that a level had before, oldest first.
LABELS = ("level", "chapter", "teaches", "date", "replaces")

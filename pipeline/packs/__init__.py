"""Sets of boards that are chosen and ordered for a game."""

# The fields that say where a board stands in a campaign or a calendar. Each may be None.
LABELS = ("level", "chapter", "teaches", "date")

"""Drawing candidates: exactly uniform by rejection, or approximately so by the walk."""

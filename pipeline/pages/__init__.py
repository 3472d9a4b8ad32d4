"""The charts, templates and styles that every HTML report shares."""

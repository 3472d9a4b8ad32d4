"""The presets, as settings files."""

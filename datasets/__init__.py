"""The built-in backup bank."""

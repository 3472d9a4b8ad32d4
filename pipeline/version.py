"""The product's version, which every bank records."""

VERSION = "1.1.0"

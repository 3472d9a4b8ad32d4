"""The product's version, which every bank records."""

VERSION = "1.2.0"

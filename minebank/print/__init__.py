"""The tabletop kit, "Hidden hazard neighbours": a players' sheet and a host's key for each map.

On paper a board is a map, a mine is a hazard, a number is a count and a square is named like B2.
"""

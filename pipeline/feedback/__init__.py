"""Which boards play harder or easier than their rating, by a game's own results.

signals.py   measures each board by times, losses, quits and hints, whoever played it
trend.py     finds what is usual for a board of its rating, and how far boards scatter
verdicts.py  turns the differences into rating points, and names those beyond chance
"""

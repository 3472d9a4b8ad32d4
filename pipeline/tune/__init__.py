"""Tuning: what a size, a mine count and a logic feel like and cost, before a bank is made.

trial       candidates tried for one setting, and the time that they took
estimate    what a setting's trials say of a whole bank
sweep       an estimate for each mine count and logic
"""

PAGE, NUMBERS = "tune.html", "tune.json"

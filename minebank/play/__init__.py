"""The game's page and its server. Private: the routes and the saved file are the contract.

level        what can be played: a preset, custom settings, or one shared board
preferences  the level, logic and maximum wait that a player chose
open game    one game in one browser tab, from before its first click
"""

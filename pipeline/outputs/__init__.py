"""What a command may replace, and writing a file or a folder whole.

rule      what may be replaced
whole     one file
folder    a command's files in a folder, perhaps among the user's own
switch    the lock, the outbox and the switch, through which every folder is written
"""

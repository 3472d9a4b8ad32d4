"""Nightly regeneration: a folder whose live bank is replaced only by a proved one.

site        the folder that a web server publishes
game        a folder with a site for each level, and an index of them
night       a dated folder in it, with a bank, its report and its exports
live        the newest night that is sound and not withdrawn; current.parquet is a copy of its bank
withdrawn   taken back by a rollback
page        index.html, which tells people how a site or a game is
workspace   a private folder beside the site, for the base seed, journal, memory and unfinished work
journal     what went wrong with each recent night, for the page
memory      the layouts of past nights, which may have been pruned
outbox      where files are finished before a rename puts them in the site
"""

KEEP = 7  # nights, by default

"""All that the filter needs to know of a grid. Each takes a `Table` first.

Squares that do not wrap keep their shifts, with gaps or without, and leave the table empty.
The choice is made when a kernel is compiled, so neither way pays for the other.
"""

from minebank.engine.filter import frontier, rows, rules, table
from minebank.engine.native.intrinsics import by_grid, do_nothing

learn = by_grid(do_nothing, table.learn)

around = by_grid(rules.around, table.around)
by_single = by_grid(rules.by_single, table.by_single)
by_pair = by_grid(rules.by_pair, table.by_pair)
count_openings = by_grid(rules.count_openings, table.count_openings)

# Early rejection, and the squares that `search` must try to flip. These only save time.
needs_a_guess = by_grid(rules.needs_a_guess, table.needs_a_guess)
needs_the_total = by_grid(rules.needs_the_total, table.needs_the_total)
worth_asking = by_grid(rules.worth_asking, table.worth_asking)

# For the techniques that go square by square.
window = by_grid(rows.window, table.window)
first_in = by_grid(rows.first_in, table.first_in)
note_members = by_grid(do_nothing, table.note_members)
beside = by_grid(frontier.beside, table.beside)

"""The filter: the solver that knows the layout, and only answers how hard a board is."""

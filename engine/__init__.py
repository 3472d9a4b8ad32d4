"""The game, with no I/O: boards, planes, the two solvers, sampling, scores, rules of play."""

"""Boards in other programs' formats. Private, and nothing here imports LLVM."""

"""What numba lacks: planes as LLVM vectors, bit instructions, and scratch memory."""

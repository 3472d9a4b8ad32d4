"""numba and LLVM: the decorators, their cache, planes, scratch memory and intrinsics."""

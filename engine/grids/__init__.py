"""A grid is data: nothing here, or elsewhere, has code for one tiling. Nothing here imports LLVM.

tiling      a block of cells, drawn by their corners, which repeats across and down
grid        a size of one tiling, perhaps wrapped, and less any gaps
gap         a place x,y where there is no cell
neighbours  cells that share a corner
plain       a full rectangle of squares that does not wrap
"""

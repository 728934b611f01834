"""The `tiles` engine: a hash table of bit-packed tiles, visited only while they change.

The plane is cut into tiles of 28x28 cells, and only those near live cells exist. A visit loads a
tile with a halo of two cells from its eight neighbours, which makes a 32x32 square, and the
kernel advances that square two generations (`kernel.layout` shows the bits). A tile keeps the
numbers of its neighbours, so the hash table is touched only when a tile is made. Tile 0 is always
empty and stands for every missing neighbour.

Sleep. A tile that is the same after two generations sleeps, which silences still lifes and
blinkers alike. One that changed wakes itself, and each neighbour that can see the change. A
missing tile is simply an empty one asleep: it is made when first woken, and given back when it is
empty and asleep again. Sleep says nothing about odd generations, so before and after a step of
one generation every tile near a live cell is woken.

Ships. One that has escaped would keep a tile or two awake for ever. `compiled.ships` takes it out
for as long as nothing can reach it.

Two squares. Each tile has a current square and a next one, and all tiles swap at once. A step
reads only current squares, so tiles can be visited in any order, by any number of threads. A
sleeping tile's two squares are equal.

Bounded grids. Tiles start at the grid's top-left cell, links wrap around a plain torus, and the
last tiles of a row or column are narrower. Tiles on that boundary take a slower path.

Seams. Edges that join with a shift, a twist or a turn make a seam. Tiles do not line up across
it, and the cells beyond may be mirrored, so a halo would not evolve as they do. A grid with seams
therefore steps one generation at a time. Links stop at a seam, and a tile there looks up each cell
that it touches on the far side; when it changes, it wakes the tiles that hold those cells. Sleep
still compares two generations apart, because the square that a step overwrites holds the
generation before the current one. So here a sleeping tile's squares are its two phases, and
swapping them is all that it needs, in odd generations too.

States. Under a multi-state rule a tile has its two squares once for each bit plane. Plane 0 holds
every cell that is not in state 0, so whatever asks only where the cells are reads that alone.

Coordinates reach 2**60 either way. A tile takes about 330 bytes, and 256 for each further plane.

`arrays` lays out the memory, `engine` drives it, and `compiled` holds the inner loops.
"""

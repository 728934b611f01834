"""How a square of cells lies in memory.

A square is 32x32 cells: one 32-bit word a row, bit x for column x. The rows are dealt out in turn
to four bands of eight, so band b holds rows b, b + 4, b + 8 and so on, in 256 bits. The rows
above and below a band are then simply the bands before and after it, which spares most of the
shuffling that rows in their natural order would need.

The bands lie in the order 0, 2, 1, 3. So the even rows are one 512-bit vector and the odd rows
another. A processor with narrower vectors takes them band by band.

A tile is a square whose middle 28x28 cells are its own. The halo, two cells wide, is stored as
zeros and filled from the eight neighbours on each visit, which is enough for two generations.

A leaf is 16x16 cells: one 16-bit word a row, dealt out likewise, to four bands of four, in order.

Under a multi-state rule, a tile has its squares once for each of the bit planes of `cells.strips`,
and a leaf is 4x4 cells: a byte for each, row by row.
"""

SIDE = 32
BANDS = 4
LANES = SIDE // BANDS
VECTORS = 2
VECTOR_LANES = SIDE // VECTORS
ROWS = [row for band in (0, 2, 1, 3) for row in range(band, SIDE, BANDS)]  # of each word

HALO = 2
TILE_SIDE = SIDE - 2 * HALO
TILE_WORDS = 2 * SIDE  # the current square and the next, in either order, of one plane

INTERIOR = ((1 << TILE_SIDE) - 1) << HALO
WEST_EDGE = ((1 << HALO) - 1) << HALO
EAST_EDGE = ((1 << HALO) - 1) << TILE_SIDE

# Directions, in the order of a tile's links. The opposite of d is 7 - d.
NW, N, NE, W, E, SW, S, SE = range(8)
DIRECTIONS = 8
ALL_DIRECTIONS = (1 << DIRECTIONS) - 1

# What the kernel says of each tile that it visits: for every direction a tile to wake (the visited
# one if no other), then CHANGED if it did, plus a bit for each missing neighbour that is needed.
REPORT_WORDS = DIRECTIONS + 1
CHANGED = 1 << DIRECTIONS

LEAF16_SIDE, LEAF4_SIDE = 16, 4
LEAF_LANES = LEAF16_SIDE // BANDS
LEAF_MARGIN = (SIDE - LEAF16_SIDE) // 2  # around the middle leaf of a square

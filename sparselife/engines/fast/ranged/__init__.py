"""The `tiles` engine for Larger than Life, where a cell is a byte and a tile grows with the range.

A dict holds a tile for each place near a live cell, so cost follows population and coordinates have
no limit. Each tile knows its eight neighbours and the box around its own cells. It is at least as
wide as the range, so those neighbours hold all that its cells can see.

A generation has two passes. The first copies what each tile can see into one array, counts as
`rules.ranged` explains, and records a bit for each cell that changes. It works on 64 counts at
once, which are bytes if the rule allows. The second pass changes the cells in place. That is always
to the next state, or from the last to 0. Only the first pass is ever paused, so the cells are
always those of one generation.

A tile is smaller than its arrays. On a bounded grid, the tiles share out each side evenly.
"""

from sparselife.engines.jit.struct import Bytes, Longs, Struct, Words

# A tile's record. The box around its cells and that of its candidates are each four fields: left,
# top, right and bottom, the last two excluded. The links are in reading order, itself among them.
WIDTH, HEIGHT, PARITY, POPULATION, BOX = range(5)
CANDIDATES, LINKS = BOX + 4, BOX + 8
AROUND = 9
RECORD = LINKS + AROUND
MISSING, WALL, FIRST_TILE = range(3)  # the first two are always empty


class RangedTiles(Struct):
    side: int  # of each tile's arrays
    used: int
    population: int
    cells: Bytes
    changes: Longs  # for each row of a tile's candidates, a bit for each from the left
    records: Longs
    requests: Longs  # tile * AROUND + the direction in which it needs a neighbour

    elapsed: int  # generations
    remaining: int
    counted: int  # tiles that have had the first pass of this generation

    radius: int
    states: int
    weights: Longs  # a state and its weight, for each that has one
    weight_count: int
    directions: Longs  # dx and dy
    direction_count: int
    margin: int  # rows above a cell's neighbourhood that its terms may reach
    terms: Longs  # dx, dy and weight, for one parity after another
    term_count: int  # for each
    pair_count: int  # of terms of weight 1 and -1 that each list starts with
    offsets: Longs  # of each term in the sums of the tile in hand
    parities: int
    # Each run of counts is its first, negated, and how many more it has. There are runs for birth
    # and then for survival, in an even generation and then in an odd one.
    counts: Longs
    count_starts: Longs

    # Room for the sums. Only one of the two is used.
    narrow: int
    byte_sums: Bytes
    word_sums: Words

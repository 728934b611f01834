"""Finding a node or a leaf by its contents, and making it if it is new.

Threads share the table without a lock. Each writes a new row among rows of its own, and then
offers it for an empty slot. If another thread has filled that slot meanwhile, the search goes on.
"""

from sparselife.engines.fast.hashlife.tree import (
    FREE_ROW,
    HEADROOM,
    LAST_USED,
    LEAF,
    LOOKUP_LONGS,
    MEMO,
    NODE,
    NONE,
    PAIR,
    ROW_LONGS,
    ROW_WORDS,
    ROWS_TAKEN_PER_NODE,
    SLOTS_PER_ROW,
    UNUSED,
    Tree,
)
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import (
    atomic_add,
    atomic_load,
    compare_and_swap,
    mix,
    prefetch,
)
from sparselife.engines.jit.struct import Words

_SALTS = (0x2D358DCCAA6C78A5, 0x4B33A62ED433D4A3, 0x4D5A2DA51DE1AA47, 0x2545F4914F6CDD1D)
_LOW_31 = (1 << 31) - 1
_LEAF_TAG = 1 << 31
_NONE_TWICE = -1
_PREFETCH_AHEAD = 16
_TICKS = 64  # in the life of a table; LAST_USED is written at most once in each

Quadrants = tuple[int, int, int, int]


@compiled
def quadrants(tree: Tree, node: int) -> Quadrants:
    row = node * ROW_WORDS
    return tree.words[row], tree.words[row + 1], tree.words[row + 2], tree.words[row + 3]


@compiled
def bands(tree: Tree, leaf: int) -> Quadrants:
    row = leaf * ROW_LONGS
    return tree.longs[row], tree.longs[row + 1], tree.longs[row + 2], tree.longs[row + 3]


@compiled
def _hash_longs(first: int, second: int) -> int:
    return mix(first ^ _SALTS[0], second ^ _SALTS[1])


@compiled
def _hash_leaf(leaf: Quadrants) -> int:
    lower = mix(leaf[2] ^ _SALTS[2], leaf[3] ^ _SALTS[3])
    return _hash_longs(_hash_longs(leaf[0], leaf[1]), lower)


@compiled
def _home(tree: Tree, hashed: int) -> int:
    return (hashed >> 32 & _LOW_31) * (tree.capacity * SLOTS_PER_ROW) >> 31


@compiled
def _after(tree: Tree, slot: int) -> int:
    return slot + 1 if slot + 1 < tree.capacity * SLOTS_PER_ROW else 0


@compiled
def _tag(tree: Tree, hashed: int) -> int:
    return hashed & _LOW_31 & ~tree.number_mask


@compiled
def has_room(tree: Tree, nodes: int) -> bool:
    """Whether every thread can make the rows that so many nodes may need."""
    if tree.threads == 1:
        return tree.count + nodes * HEADROOM <= tree.capacity
    each = nodes * HEADROOM + tree.width * ROWS_TAKEN_PER_NODE
    return atomic_load(tree.shared, FREE_ROW) + tree.threads * each <= tree.capacity


@compiled
def replace(tree: Tree, words: Words, index: int, old: int, new: int) -> bool:
    """Replace a word that was just read, unless another thread has changed it since."""
    if tree.threads > 1:
        return compare_and_swap(words, index, old, new) == old
    words[index] = new
    return True


@compiled
def _add_row(tree: Tree, slot: int, tag: int, kind: int, longs: Quadrants) -> int:
    """Return its number, or 0 if the slot is no longer empty."""
    if tree.count == tree.end_of_run:
        _take_rows(tree)
    number = tree.count
    row = number * ROW_LONGS
    tree.longs[row], tree.longs[row + 1], tree.longs[row + 2], tree.longs[row + 3] = longs
    if not replace(tree, tree.slots, slot, 0, tag | number):
        return 0
    tree.kinds[number], tree.count = kind, number + 1
    return number


@compiled
def _take_rows(tree: Tree) -> None:
    run = tree.width * ROWS_TAKEN_PER_NODE
    tree.count = atomic_add(tree.shared, FREE_ROW, run)
    tree.end_of_run = tree.count + run
    for number in range(tree.count, tree.count + run):
        tree.kinds[number] = UNUSED


@compiled
def _touch(tree: Tree, number: int) -> None:
    """Note that a row is in use. To write every time would take it from other cores' caches."""
    if (tree.count - tree.words[number * ROW_WORDS + LAST_USED]) * _TICKS > tree.capacity:
        tree.words[number * ROW_WORDS + LAST_USED] = tree.count


@compiled
def want_node(tree: Tree, count: int, square: Quadrants, place: int) -> int:
    """Add to `count` lookups one whose node will go to a place in `frames`. Return the count."""
    at = count * LOOKUP_LONGS
    north, south = square[0] | square[1] << 32, square[2] | square[3] << 32
    tree.lookups[at], tree.lookups[at + 1], tree.lookups[at + 3] = north, south, place
    tree.frames[place] = 0
    return count + (north | south != 0)


@compiled
def find_wanted_nodes(tree: Tree, count: int) -> None:
    """Fetch all their slots, then all their rows, so that the waits for memory overlap."""
    lookups = tree.lookups
    for index in range(count):
        at = index * LOOKUP_LONGS
        lookups[at + 2] = _hash_longs(lookups[at], lookups[at + 1])
        prefetch(tree.slots, _home(tree, lookups[at + 2]))
    for index in range(count):
        at = index * LOOKUP_LONGS
        slot, tag = _home(tree, lookups[at + 2]), _tag(tree, lookups[at + 2])
        entry = atomic_load(tree.slots, slot)
        while entry and entry ^ tag > tree.number_mask:
            slot = _after(tree, slot)
            entry = atomic_load(tree.slots, slot)
        tree.frames[lookups[at + 3]] = likely = entry & tree.number_mask
        expect_row(tree, likely)
    for index in range(count):
        at = index * LOOKUP_LONGS
        north, south, likely = lookups[at], lookups[at + 1], tree.frames[lookups[at + 3]]
        if tree.longs[likely * ROW_LONGS] ^ north | tree.longs[likely * ROW_LONGS + 1] ^ south:
            kind = NODE if south >= 0 else PAIR
            tree.frames[lookups[at + 3]] = _find_row(tree, north, south, lookups[at + 2], kind)
        else:
            _touch(tree, likely)


@compiled
def expect_row(tree: Tree, number: int) -> None:
    prefetch(tree.longs, number * ROW_LONGS)


@compiled
def expect_leaf(tree: Tree, leaf: Quadrants) -> None:
    prefetch(tree.slots, _home(tree, _hash_leaf(leaf)))


@compiled
def _find_row(tree: Tree, north: int, south: int, hashed: int, kind: int) -> int:
    slot, tag = _home(tree, hashed), _tag(tree, hashed)
    while True:
        entry = atomic_load(tree.slots, slot)
        if not entry:
            number = _add_row(tree, slot, tag, kind, (north, south, NONE | tree.count << 32, 0))
            if number:
                return number
            continue
        number = entry ^ tag
        row = number * ROW_LONGS
        if number <= tree.number_mask and tree.longs[row] == north and tree.longs[row + 1] == south:
            _touch(tree, number)
            return number
        slot = _after(tree, slot)


@compiled
def find_node(tree: Tree, square: Quadrants) -> int:
    north, south = square[0] | square[1] << 32, square[2] | square[3] << 32
    return _find_row(tree, north, south, _hash_longs(north, south), NODE) if north | south else 0


@compiled
def find_memo(tree: Tree, node: int) -> int:
    """The row that keeps a node's result for the step and phase of this jump."""
    key = node | (2 * tree.step + tree.phase) << 32
    return _find_row(tree, key, _NONE_TWICE, _hash_longs(key, _NONE_TWICE), MEMO)


@compiled
def find_leaf(tree: Tree, leaf: Quadrants) -> int:
    if not leaf[0] | leaf[1] | leaf[2] | leaf[3]:
        return 0
    hashed = _hash_leaf(leaf)
    slot, tag = _home(tree, hashed), _tag(tree, hashed) | _LEAF_TAG
    while True:
        entry = atomic_load(tree.slots, slot)
        if not entry:
            number = _add_row(tree, slot, tag, LEAF, leaf)
            if number:
                return number
            continue
        number = entry ^ tag
        if number <= tree.number_mask:
            a, b, c, d = bands(tree, number)
            if not a ^ leaf[0] | b ^ leaf[1] | c ^ leaf[2] | d ^ leaf[3]:
                return number
        slot = _after(tree, slot)


@compiled
def _hash_row(tree: Tree, number: int) -> int:
    longs = bands(tree, number)
    return _hash_leaf(longs) if tree.kinds[number] == LEAF else _hash_longs(longs[0], longs[1])


@compiled
def enter_rows(tree: Tree, first: int, last: int) -> None:
    """Put rows into a hash table that does not have them yet."""
    for number in range(first, last):
        prefetch(tree.slots, _home(tree, _hash_row(tree, min(number + _PREFETCH_AHEAD, last - 1))))
        if tree.kinds[number] == UNUSED:
            continue
        hashed = _hash_row(tree, number)
        entry = (_LEAF_TAG if tree.kinds[number] == LEAF else 0) | _tag(tree, hashed) | number
        slot = _home(tree, hashed)
        while atomic_load(tree.slots, slot) or not replace(tree, tree.slots, slot, 0, entry):
            slot = _after(tree, slot)

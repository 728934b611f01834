"""Finding a node or a leaf by its contents, and making it if it is new."""

from sparselife.engines.fast.hashlife.tree import (
    LAST_USED,
    LEAF,
    LOOKUP_LONGS,
    MEMO,
    NODE,
    NONE,
    ROW_LONGS,
    ROW_WORDS,
    SLOTS_PER_ROW,
    Tree,
)
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import mix, prefetch

_SALTS = (0x2D358DCCAA6C78A5, 0x4B33A62ED433D4A3, 0x4D5A2DA51DE1AA47, 0x2545F4914F6CDD1D)
_LOW_31 = (1 << 31) - 1
_LEAF_TAG = 1 << 31
_NONE_TWICE = -1
_PREFETCH_AHEAD = 16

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
def _hash_pair(first: int, second: int) -> int:
    return mix(first ^ _SALTS[0], second ^ _SALTS[1])


@compiled
def _hash_leaf(leaf: Quadrants) -> int:
    lower = mix(leaf[2] ^ _SALTS[2], leaf[3] ^ _SALTS[3])
    return _hash_pair(_hash_pair(leaf[0], leaf[1]), lower)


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
def _add_row(tree: Tree, slot: int, tag: int, kind: int, longs: Quadrants) -> int:
    number = tree.count
    tree.count = number + 1
    tree.slots[slot] = tag | number
    tree.kinds[number] = kind
    row = number * ROW_LONGS
    tree.longs[row], tree.longs[row + 1], tree.longs[row + 2], tree.longs[row + 3] = longs
    return number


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
        lookups[at + 2] = _hash_pair(lookups[at], lookups[at + 1])
        prefetch(tree.slots, _home(tree, lookups[at + 2]))
    for index in range(count):
        at = index * LOOKUP_LONGS
        slot, tag = _home(tree, lookups[at + 2]), _tag(tree, lookups[at + 2])
        while tree.slots[slot] and tree.slots[slot] ^ tag > tree.number_mask:
            slot = _after(tree, slot)
        tree.frames[lookups[at + 3]] = likely = tree.slots[slot] & tree.number_mask
        expect_row(tree, likely)
    for index in range(count):
        at = index * LOOKUP_LONGS
        north, south, likely = lookups[at], lookups[at + 1], tree.frames[lookups[at + 3]]
        if tree.longs[likely * ROW_LONGS] ^ north | tree.longs[likely * ROW_LONGS + 1] ^ south:
            tree.frames[lookups[at + 3]] = _find_pair(tree, north, south, lookups[at + 2], NODE)
        else:
            tree.words[likely * ROW_WORDS + LAST_USED] = tree.count


@compiled
def expect_row(tree: Tree, number: int) -> None:
    prefetch(tree.longs, number * ROW_LONGS)


@compiled
def expect_leaf(tree: Tree, leaf: Quadrants) -> None:
    prefetch(tree.slots, _home(tree, _hash_leaf(leaf)))


@compiled
def _find_pair(tree: Tree, north: int, south: int, hashed: int, kind: int) -> int:
    slot, tag = _home(tree, hashed), _tag(tree, hashed)
    while tree.slots[slot]:
        number = int(tree.slots[slot]) ^ tag
        row = number * ROW_LONGS
        if number <= tree.number_mask and tree.longs[row] == north and tree.longs[row + 1] == south:
            tree.words[number * ROW_WORDS + LAST_USED] = tree.count
            return number
        slot = _after(tree, slot)
    return _add_row(tree, slot, tag, kind, (north, south, NONE | tree.count << 32, 0))


@compiled
def find_node(tree: Tree, square: Quadrants) -> int:
    north, south = square[0] | square[1] << 32, square[2] | square[3] << 32
    return _find_pair(tree, north, south, _hash_pair(north, south), NODE) if north | south else 0


@compiled
def find_memo(tree: Tree, node: int) -> int:
    """The row that keeps a node's result for the step and phase of this jump."""
    key = node | (2 * tree.step + tree.phase) << 32
    return _find_pair(tree, key, _NONE_TWICE, _hash_pair(key, _NONE_TWICE), MEMO)


@compiled
def find_leaf(tree: Tree, leaf: Quadrants) -> int:
    if not leaf[0] | leaf[1] | leaf[2] | leaf[3]:
        return 0
    hashed = _hash_leaf(leaf)
    slot, tag = _home(tree, hashed), _tag(tree, hashed) | _LEAF_TAG
    while tree.slots[slot]:
        number = int(tree.slots[slot]) ^ tag
        if number <= tree.number_mask:
            a, b, c, d = bands(tree, number)
            if not a ^ leaf[0] | b ^ leaf[1] | c ^ leaf[2] | d ^ leaf[3]:
                return number
        slot = _after(tree, slot)
    return _add_row(tree, slot, tag, LEAF, leaf)


@compiled
def _hash_row(tree: Tree, number: int) -> int:
    longs = bands(tree, number)
    return _hash_leaf(longs) if tree.kinds[number] == LEAF else _hash_pair(longs[0], longs[1])


@compiled
def enter_rows(tree: Tree, first: int, last: int) -> None:
    """Put rows into a hash table that does not have them yet."""
    for number in range(first, last):
        prefetch(tree.slots, _home(tree, _hash_row(tree, min(number + _PREFETCH_AHEAD, last - 1))))
        hashed = _hash_row(tree, number)
        slot = _home(tree, hashed)
        while tree.slots[slot]:
            slot = _after(tree, slot)
        leaf_tag = _LEAF_TAG if tree.kinds[number] == LEAF else 0
        tree.slots[slot] = leaf_tag | _tag(tree, hashed) | number

"""The `hashlife` engine: the algorithm of `pyhashlife.algorithm`, compiled. Read that first.

Here a leaf is 16x16 bits, level 4, and the kernel finds the result of a node of level 5. Nodes and
leaves are rows of one array, found by their contents in a hash table. A result for less than a
node's full time is kept in a memo row, keyed by the node and the length of the jump.

Under a multi-state rule a leaf is 4x4 bytes, level 2, and all above the leaves is the same.

The recursion runs on an explicit stack, so a jump can pause at any point: for progress, Ctrl-C,
a bigger table or garbage collection. Children nearly always have lower numbers than their parents,
which lets the collector mark in one sweep and slide the survivors down.

Two things are added to the plain algorithm, and neither changes a cell. Threads share a long jump,
as `compiled.claims` explains. Streams of spaceships that pass each other are advanced apart, as
`compiled.streams` explains.

The root is placed as in a macrocell file. Compiled code never sees a whole coordinate,
population or generation: Python keeps those, so they have no limit. A node takes 49 bytes.

`tree` lays out the table, `compiled` holds the inner loops, and the other modules are its Python
side.
"""

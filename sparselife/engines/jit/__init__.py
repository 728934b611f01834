"""How the engines' inner loops become machine code.

They are written in plain Python over `Struct`s of arrays. The first time one is needed, a child
process compiles it with Numba into a self-contained object file (`compiler`), which is kept on disk
with a checksum (`cache`). Every process then links that file with llvmlite and calls it through
ctypes, which releases the GIL (`library`).

So a user's process never imports Numba, which takes a second and 150 MB. It can go on working, fork
or exit during compilation. And a damaged or half-written cache is noticed and rebuilt.
"""

from collections.abc import Callable

# Each library, and the modules whose `@exported` functions it holds.
_IN_BOTH = "sparselife.engines.fast.compiled"
LIBRARIES = {
    "tiles": (
        _IN_BOTH,
        "sparselife.engines.fast.tiles.compiled",
        "sparselife.engines.fast.ranged.compiled",
        "sparselife.engines.fast.census.compiled",
        "sparselife.engines.fast.files.compiled",
        "sparselife.engines.fast.trees.compiled",
    ),
    "hashlife": (_IN_BOTH, "sparselife.engines.fast.hashlife.compiled"),
}

# A front end adds itself here to hear that compilation has begun.
compile_listeners: list[Callable[[str], None]] = []

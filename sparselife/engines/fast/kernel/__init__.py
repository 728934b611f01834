"""The vector kernel that tiles and hashlife share: the only code that is compiled for each rule."""

from contextlib import suppress

from sparselife.engines.jit import cache, llvm
from sparselife.rule import CONWAY, Rule
from sparselife.rules.transitions import Transitions

_MOST_KERNELS = 256


class Kernel:
    """The addresses of three C functions.

    `generations` is at least 1 in each, and `first` is odd if a flashing background starts alive.

    step_tiles(current, following, earlier, links, tiles, count, reports, generations, first)
        Advances the listed tiles from one of their squares into the other, and reports how
        they differ from `earlier`, which is either of the two.
    step_square(square, generations, first)
        Advances one square in place. Its bit planes lie end to end.
    step_leaves(nw, ne, sw, se, centre, generations, first)
        Advances a square of four leaves and writes its middle as a leaf.
    """

    def __init__(self, code: bytes, data: object = None) -> None:
        """`data` is any object whose address is in the code, and so must be kept alive."""
        self._linked = llvm.Linked(code, ["step_tiles", "step_square", "step_leaves"])
        self._data = data
        self.step_tiles, self.step_square, self.step_leaves = self._linked.addresses.values()


_kernels: dict[Transitions, Kernel] = {}


def kernel_for(rule: Rule) -> Kernel:
    transitions = rule.transitions.following if phase_of(rule) else rule.transitions
    kernel = _kernels.get(transitions)
    if kernel is None:
        if len(_kernels) >= _MOST_KERNELS:
            _kernels.clear()
        kernel = _kernels[transitions] = _make(transitions)
    return kernel


def phase_of(rule: Rule) -> int:
    """The kernel's argument `first` in generation 0: 1 if a flashing background starts alive."""
    return rule.transitions.backgrounds[0] if rule.flashes else 0


def _make(transitions: Transitions) -> Kernel:
    # Only Life's kernel is cached on disk, or a search through many rules would fill the cache.
    is_life = transitions == CONWAY.transitions
    if is_life and (code := cache.read("life")):
        return Kernel(code)
    from sparselife.engines.fast.kernel.assembly import Assembly

    assembly = Assembly(transitions)
    code = llvm.assemble(assembly.text)
    if is_life:
        with suppress(OSError):
            cache.write("life", code)
    return Kernel(code, assembly if transitions.states > 2 else None)

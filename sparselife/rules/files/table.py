"""@TABLE: lines that each give the states of a cell and its neighbours, and its next state."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from math import prod
from operator import itemgetter

import attrs

from sparselife.geometry import HEXAGONAL_SYMMETRIES, SYMMETRIES, Cell, Symmetry, images_of
from sparselife.rules.files.matching import Choice, Line, tree_of_lines
from sparselife.rules.files.section import Section, is_number
from sparselife.rules.trees import ORDER, Tree
from sparselife.support.limits import MAX_STATES

_NW, _NE, _SW, _SE, _N, _W, _E, _S = ORDER[1:]
_SQUARE = ("rotate4", "rotate4reflect", "reflect_horizontal")
# The neighbours in the order of a line, and the symmetries besides none and permute.
_NEIGHBOURHOODS = {
    "vonNeumann": ((_N, _E, _S, _W), _SQUARE),
    "Moore": ((_N, _NE, _E, _SE, _S, _SW, _W, _NW), (*_SQUARE, "rotate8", "rotate8reflect")),
    "hexagonal": ((_N, _E, _SE, _S, _W, _NW), ("rotate2", "rotate3", "rotate6", "rotate6reflect")),
    "oneDimensional": ((_W, _E), ("reflect",)),
}
_DESCRIPTORS = ("n_states", "neighborhood", "symmetries")
_DESCRIPTOR = re.compile(rf"({'|'.join(_DESCRIPTORS)})\s*+:\s*+(.*)", re.IGNORECASE | re.ASCII)
_VARIABLE = re.compile(r"var\s++([^\s={},]++)[\s=]*+(.*)", re.IGNORECASE)
_MEMBER = re.compile(r"[^\s={},]+")
_ENTRY = re.compile(r"\{[^{}]*+\}|[^\s,]+")


def read_table(section: Section) -> Tree:
    table = _Table(section)
    for text in section:
        table.read(text)
    return table.tree()


class _Table:
    def __init__(self, section: Section) -> None:
        self.section = section
        self.stated: set[str] = set()
        self.states, self.neighbourhood, self.symmetry = 0, "", ""
        self.variables: dict[str, tuple[int, ...]] = {}
        self.values = cache(self._values)  # until a variable is defined
        self.choice: Callable[[tuple[int, ...]], Choice] = cache(frozenset)
        self.lines: list[Line] = []

    @property
    def neighbours(self) -> tuple[Cell, ...]:
        return _NEIGHBOURHOODS[self.neighbourhood][0]

    def read(self, text: str) -> None:
        if descriptor := _DESCRIPTOR.fullmatch(text):
            self._describe(descriptor[1].lower(), descriptor[2])
            return
        self._check_described(f" before {text[:40]!r}")
        if variable := _VARIABLE.fullmatch(text):
            self.variables[variable[1]] = self._members(variable[2])
            self.values.cache_clear()
        else:
            self.lines.extend(self._lines(self._entries(text)))

    def tree(self) -> Tree:
        self._check_described("")
        asked = sorted(self.neighbours, key=ORDER.index)
        permute = self.symmetry == "permute"
        images = [
            itemgetter(*(image[self.neighbours.index(cell)] for cell in asked))
            for image in _images(self.symmetry, len(asked))
        ]
        self.section.spend_steps(len(self.lines) * len(images))
        # A line that repeats an earlier one's conditions can never be the first to match.
        outcomes: dict[tuple[Choice, tuple[Choice, ...]], int] = {}
        for centre, around, outcome in self.lines:
            for image in images:
                outcomes.setdefault((centre, image(around)), outcome)
        lines = [(*conditions, outcome) for conditions, outcome in outcomes.items()]
        tree = tree_of_lines(lines, self.states, asked, self.section, permute=permute)
        known = filter(self._is_declared, (*SYMMETRIES, *HEXAGONAL_SYMMETRIES))
        return attrs.evolve(tree, known_symmetries=frozenset(known))

    def _is_declared(self, symmetry: Symmetry) -> bool:
        turned = images_of(self.neighbours, symmetry)
        if set(turned) != set(self.neighbours):
            return False
        image = list(map(self.neighbours.index, turned))
        return self.symmetry == "permute" or image in _images(self.symmetry, len(image))

    def _describe(self, descriptor: str, value: str) -> None:
        before = self.states, self.neighbourhood, self.symmetry
        if descriptor == "n_states":
            self.states = self.section.number(value, descriptor, 2, MAX_STATES)
        elif descriptor == "neighborhood":
            self.neighbourhood = self._one_of(tuple(_NEIGHBOURHOODS), value, "the neighborhood")
        else:
            self.symmetry = value
        self.stated.add(descriptor)
        if self.neighbourhood and "symmetries" in self.stated:
            known = ("none", *_NEIGHBOURHOODS[self.neighbourhood][1], "permute")
            self.symmetry = self._one_of(known, self.symmetry, f"{self.neighbourhood} symmetries")
        if (self.lines or self.variables) and before[:2] != (self.states, self.neighbourhood):
            raise self.section.error(f"{descriptor} cannot change within a table")
        if self.lines and before[2] != self.symmetry:
            self.section.warn("as in Golly, the last symmetries hold for the earlier lines too")

    def _one_of(self, known: tuple[str, ...], value: str, what: str) -> str:
        for name in known:
            if name.lower() == value.lower():
                return name
        raise self.section.error(f"{what} must be one of {', '.join(known)}, not {value[:40]!r}")

    def _check_described(self, place: str) -> None:
        if len(self.stated) < len(_DESCRIPTORS):
            missing = " and ".join(f"'{name}:'" for name in _DESCRIPTORS if name not in self.stated)
            raise self.section.error(f"the table must state {missing}{place}")

    def _members(self, text: str) -> tuple[int, ...]:
        """The states of a list such as `{0,a,3}`, in its order."""
        words = dict.fromkeys(_MEMBER.findall(text))
        if not words or text.count("{") != text.count("}"):
            raise self.section.error(f"expected states such as {{0,1}}, not {text[:40]!r}")
        members = [state for word in words for state in self.values(word)]
        self.section.spend_steps(len(members) // 4)
        return tuple(dict.fromkeys(members))

    def _values(self, entry: str) -> tuple[int, ...]:
        if entry in self.variables:
            return self.variables[entry]
        if entry.startswith("{"):
            return self._members(entry)
        if not is_number(entry):
            raise self.section.error(f"{entry[:40]!r} is no state, and no variable defined above")
        return (self.section.number(entry, "a state", 0, self.states - 1),)

    def _entries(self, text: str) -> list[str]:
        entries, wanted = _ENTRY.findall(text), len(self.neighbours) + 2
        if "," not in text and self.states <= 10 and len(entries[0]) >= wanted:
            entries = list(entries[0])
        if len(entries) == wanted:
            return entries
        problem = f"a {self.neighbourhood} line has {wanted} entries, and {text[:60]!r} has "
        problem += str(len(entries))
        if len(entries) < wanted:
            raise self.section.error(problem)
        if is_number(entries[wanted]) or entries[wanted] in self.variables:  # else it is a remark
            self.section.warn(f"{problem}; as in Golly, the rest are ignored")
        return entries[:wanted]

    def _lines(self, entries: list[str]) -> Iterator[Line]:
        """One for each value of the variables that are bound, by being used more than once."""
        choices = list(map(self.choice, map(self.values, entries)))
        # Under a symmetry, two values may match at once. Golly tries them in this order.
        names = sorted(self.variables.keys() & entries, reverse=True)
        bound = [name for name in names if entries.count(name) > 1]
        if len(choices[-1]) > 1 and entries[-1] not in bound:
            raise self.section.error(
                f"the next state is {entries[-1][:40]!r}, which has several values, "
                "and is not a variable that the line has used before"
            )
        values = [[self.choice((state,)) for state in self.variables[name]] for name in bound]
        self.section.spend_steps(len(entries) * prod(map(len, values)))
        places = [bound.index(e) if e in bound else len(bound) + n for n, e in enumerate(entries)]
        pick = itemgetter(*places)
        for chosen in product(*values):
            line = pick((*chosen, *choices))
            yield line[0], line[1:-1], min(line[-1])


def _images(symmetry: str, neighbours: int) -> list[list[int]]:
    """The orders in which a line's neighbours may be read. They are listed clockwise from north."""
    ring = list(range(neighbours))
    if symmetry == "reflect":
        return [ring, ring[::-1]]
    turns = int(symmetry[len("rotate")]) if symmetry.startswith("rotate") else 1
    images = [ring[start:] + ring[:start] for start in range(0, neighbours, neighbours // turns)]
    if "reflect" in symmetry:
        images += [[image[-place] for place in ring] for image in images]
    return images

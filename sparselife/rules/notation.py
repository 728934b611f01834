"""Rule strings: B/S with V or H, Hensel, MAP, Generations, Wn, History and its like, and names.

A table is 512 bytes, one for each arrangement of a 3x3 neighbourhood: 1 if its centre is alive
in the next generation.
"""

import binascii
import re
from functools import cache, lru_cache
from itertools import product
from typing import TYPE_CHECKING

from sparselife.errors import RuleError
from sparselife.geometry import SYMMETRIES
from sparselife.rules.neighbourhoods import (
    ARRANGEMENTS,
    CENTRE,
    HEXAGONAL,
    MOORE,
    NE,
    NW,
    SE,
    SW,
    VON_NEUMANN,
    E,
    N,
    S,
    W,
    turned,
)
from sparselife.rules.transitions import Transitions
from sparselife.support.limits import MAX_STATES

if TYPE_CHECKING:
    from sparselife.rules.marked import Marked

_NEIGHBOURS_BY_SUFFIX = {"": MOORE, "V": VON_NEUMANN, "H": HEXAGONAL}
# The cells that make up an index into a MAP of each length, highest bit first, as Golly has them.
_CELLS_BY_MAP_LENGTH = {
    86: (NW, N, NE, W, CENTRE, E, SW, S, SE),
    22: (S, SE, W, CENTRE, E, NW, N),
    6: (N, W, CENTRE, E, S),
}
# Generations, History, Super and Investigator have the hexagonal cells in another order.
_CELLS_WITH_MORE_STATES = _CELLS_BY_MAP_LENGTH | {22: (NW, N, W, CENTRE, E, S, SE)}

_NAMES = {
    "life": "B3/S23",
    "conway": "B3/S23",
    "conwaylife": "B3/S23",
    "conwayslife": "B3/S23",
    "conwaysgameoflife": "B3/S23",
    "gameoflife": "B3/S23",
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "daynight": "B3678/S34678",
    "dayandnight": "B3678/S34678",
    "lifewithoutdeath": "B3/S012345678",
    "replicator": "B1357/S1357",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "diamoeba": "B35678/S5678",
    "morley": "B368/S245",
    "move": "B368/S245",
    "anneal": "B4678/S35678",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "coral": "B3/S45678",
    "drylife": "B37/S23",
    "pedestrianlife": "B38/S23",
    "tlife": "B3/S2-i34q",
    "justfriends": "B2-a/S12",
    "amoeba": "B357/S1358",
    "assimilation": "B345/S4567",
    "bacteria": "B34/S456",
    "blinkers": "B345/S2",
    "coagulations": "B378/S235678",
    "corrosionofconformity": "B3/S124",
    "dotlife": "B3/S023",
    "drighlife": "B367/S23",
    "dryflock": "B37/S12",
    "eightlife": "B3/S238",
    "electrifiedmaze": "B45/S12345",
    "flock": "B3/S12",
    "fredkin": "B1357/S02468",
    "gems": "B3457/S4568",
    "gemsminor": "B34578/S456",
    "gnarl": "B1/S1",
    "goatflock": "B2in3/S123a",
    "highflock": "B36/S12",
    "holstein": "B35678/S4678",
    "honeyflock": "B38/S128",
    "honeylife": "B38/S238",
    "htrees": "B1/S012345678",
    "iceballs": "B25678/S5678",
    "ironlife": "B36/S238",
    "leaplife": "B2n3/S23-q",
    "livefreeordie": "B2/S0",
    "longlife": "B345/S5",
    "lowdeath": "B368/S238",
    "lowlife": "B3/S13",
    "mazectricwithmice": "B37/S1234",
    "mazewithmice": "B37/S12345",
    "pedestrianflock": "B38/S12",
    "persianrug": "B234/S",
    "plowworld": "B378/S012345678",
    "pseudolife": "B357/S238",
    "salad": "B2i34c/S2-i3",
    "serviettes": "B234/S",
    "slowblob": "B367/S125678",
    "snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "snowlife": "B3/S1237",
    "stains": "B3678/S235678",
    "tdrylife": "B37/S2-i34q",
    "thighlife": "B36/S2-i34q",
    "vote": "B5678/S45678",
    "vote4/5": "B4678/S35678",
    "walledcities": "B45678/S2345",
    "antilife": "B0123478/S01234678",
    "briansbrain": "/2/3",
    "starwars": "345/2/4",
    "banners": "2367/3457/5",
    "bloomerang": "234/34678/24",
    "burst": "0235678/3468/9",
    "caterpillars": "124567/378/4",
    "fireworks": "2/13/21",
    "frogs": "12/34/3",
    "lava": "12345/45678/8",
    "spirals": "2/234/5",
    "transers": "345/26/5",
    "bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "boscosrule": "R5,C0,M1,S34..58,B34..45,NM",
    "bugs": "R5,C0,M1,S34..58,B34..45,NM",
    "bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "globe": "R8,C0,M0,S163..223,B74..252,NM",
    "majority": "R4,C0,M1,S41..81,B41..81,NM",
    "majorly": "R7,C0,M1,S113..225,B113..225,NM",
    "modernart": "R10,C255,M1,S2..3,B3..3,NM",
    "waffle": "R7,C0,M1,S100..200,B75..170,NM",
}

# One example of each of Hensel's classes. Those of 5 to 7 neighbours are the complements of 3 to 1.
# fmt: off
_HENSEL_EXAMPLES = {
    1: {"c": NE, "e": N},
    2: {"c": NE|SE, "e": N|E, "a": N|NE, "i": N|S, "k": N|SE, "n": NE|SW},
    3: {"c": NE|SE|SW, "e": N|E|S, "a": N|NE|E, "i": N|NE|NW, "k": N|E|SW,
        "n": N|NE|SE, "j": N|NE|W, "q": N|NE|SW, "r": N|NE|S, "y": N|SE|SW},
    4: {"c": NE|SE|SW|NW, "e": N|E|S|W, "a": N|NE|E|SE, "i": N|NE|SE|S, "k": N|NE|SE|W,
        "n": N|NE|SE|NW, "j": N|NE|S|W, "q": N|NE|E|SW, "r": N|NE|E|S, "y": N|NE|SE|SW,
        "t": N|NE|S|NW, "w": N|NE|SW|W, "z": N|NE|S|SW},
}
# fmt: on

_TERMS = r"(?:[0-9](?:-?[aceijknqrtwyz]+)?)*"
_SPELLINGS = (
    rf"b(?P<birth>{_TERMS})(?:(?:[/_]?s|[/_])(?P<survival>{_TERMS}))?",
    rf"s(?P<survival>{_TERMS})(?:(?:[/_]?b|[/_])(?P<birth>{_TERMS}))?",
    rf"(?P<survival>{_TERMS})[/_]b?(?P<birth>{_TERMS})",
    rf"(?P<birth>{_TERMS})[/_]s(?P<survival>{_TERMS})",
)
_GENERATIONS = (
    r"(?P<rule>[^/]*/[^/]*)/[cg]?(?P<states>[0-9]{1,9})(?P<suffix>[vh]?)",
    r"(?P<rule>b[^/]*s[^/]*)(?:/[cg]?|g)(?P<states>[0-9]{1,9})(?P<suffix>[vh]?)",
    r"[cg](?P<states>[0-9]{1,9})/?(?P<rule>b.*)(?P<suffix>)",
)
_MAP = r"(?P<cells>[A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})(?:==)?(?:/([0-9]{1,9}))?"
_MARKED = r"(?i)(.+?)[_-]?(history|super|investigator)"
_VON_NEUMANN = r"jvn29|nobili32|hutton32"
_OTHER_NAMES = rf"wireworld|rule[0-9]+|{_VON_NEUMANN}"
_RANGED = r"(?i)(?:g[0-9]+)?r[0-9]+[,b].*|[0-9]+(?:,[0-9]+){4}"
_OTHER_FAMILIES = {
    r"b[0-9].*[0-9][omp].*h|b[0-9]+[omp].*h": "isotropic hexagonal",
    r"b[0-9xyz]*/?s[0-9xyz]*l[evio]?": "triangular",
    r"m[0-9]+,[0-9,]+": "Margolus",
}


class UnknownName(RuleError):
    """The text is no rule string and no name that is built in, so it may name a rule file."""


def parse(text: str) -> Transitions:
    """Read a rule string that has no grid and no white space. RuleError gives the fault."""
    if not text:
        raise RuleError("it is empty")
    name = _as_name(text)
    if name == "wireworld":
        from sparselife.rules.built_in import wireworld

        return wireworld()
    if re.fullmatch(_VON_NEUMANN, name):
        from sparselife.rules.von_neumann import von_neumann

        return von_neumann(name)
    if family := re.fullmatch(_MARKED, text):
        return _parse_marked(*family.groups())
    if wolfram := re.fullmatch(r"(?:w|rule)([0-9]{1,9})", name if name[0] == "r" else text.lower()):
        return _wolfram(int(wolfram[1]))
    text = _NAMES.get(name, text)
    if is_ranged(text):
        from sparselife.rules import ranged_notation

        return ranged_notation.parse(text)
    table, states, _ = _parse_table(text)
    if not 2 <= states <= MAX_STATES:
        raise RuleError(f"a Generations rule has from 2 to {MAX_STATES} states, not {states}")
    if table[0] and states > 2:
        raise RuleError("a Generations rule cannot have B0, which is birth on no neighbours")
    return Transitions.of_table(table, states)


def is_ranged(text: str) -> bool:
    """Whether the text is meant as a rule string of Larger than Life."""
    return text[0] != "B" and bool(re.fullmatch(_RANGED, text))  # Life is spared the regex


def is_name(text: str) -> bool:
    """Whether the text is a built-in rule's name, which someone's rule file might also have."""
    name = _as_name(text)
    return name in _NAMES or bool(re.fullmatch(_OTHER_NAMES, name) or re.fullmatch(_MARKED, text))


def is_taken(text: str) -> bool:
    """Whether the text is a rule string or a built-in name, or that of a family that is refused."""
    try:
        parse(text)
    except UnknownName:
        return False
    except RuleError:
        pass
    return True


def _as_name(text: str) -> str:
    """Without the punctuation that joins words. Any other makes a new name, such as `Life--`."""
    return re.sub(r"(?<=[a-z0-9])(?:[_-]?&[_-]?|['\u2019_-])(?=[a-z0-9])", "", text.lower())


def _parse_marked(base: str, suffix: str) -> Transitions:
    from sparselife.rules.marked import FAMILIES, HISTORY, Marked

    family, name = FAMILIES[suffix.lower()], _as_name(base)
    refusal = (
        f"{family.name} can be added only to a two-state rule of the 3x3 neighbourhood whose "
        "background does not flash"
    )
    if re.fullmatch(f"wireworld|{_VON_NEUMANN}", name) or is_ranged(_NAMES.get(name, base)):
        raise RuleError(refusal)
    if family is HISTORY and re.fullmatch(r"w[0-9]{1,9}", name):  # saved files may have this
        table, states, neighbours = parse(base).stated_table, 2, MOORE
    else:
        spelled = {"lifeh": "B3/S23H", "lifev": "B3/S23V"}.get(name) or _NAMES.get(name, base)
        table, states, neighbours = _parse_table(spelled, marked=True)
    # Under B0 with survival on all neighbours, the one table exchanges life and death.
    tables = Transitions.of_table(table).tables
    if states != 2 or len(tables) != 1:
        raise RuleError(refusal)
    return of_marked(Marked(family, Transitions(2, tables), neighbours))


@lru_cache(maxsize=64)
def of_marked(rule: "Marked") -> Transitions:
    """It is spelled in its own neighbourhood, since that decides what a wall is beside."""
    family, table = rule.family, rule.base.stated_table
    cells = next(c for c in _CELLS_WITH_MORE_STATES.values() if sum(c) == rule.neighbours | CENTRE)
    base = _by_counts(table, 2, rule.neighbours) or _as_map(table, cells)
    name = ("Life" if base == _NAMES["life"] else base) + family.name
    return Transitions(
        family.states,
        (),
        marked=rule,
        name=name,
        colours=family.colours,
        state_names=family.state_names,
    )


def _parse_table(text: str, *, marked: bool = False) -> tuple[bytes, int, int]:
    """The table, the number of states, and the neighbours that the spelling takes in."""
    if text[:3].upper() == "MAP":
        return _parse_map(text[3:], marked)
    text, states = text.lower(), 2
    if not re.fullmatch(_SPELLINGS[0], text):  # Life is read on import, so spare it these regexes
        text, states = _split_states(text)
    suffix = text[-1].upper() if text.endswith(("v", "h")) else ""
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, text.removesuffix(suffix.lower())):
            neighbours = _NEIGHBOURS_BY_SUFFIX[suffix]
            birth = _arrangements(match["birth"] or "", neighbours)
            survival = _arrangements(match["survival"] or "", neighbours)
            table = bytes(
                index & neighbours in (survival if index & CENTRE else birth)
                for index in range(ARRANGEMENTS)
            )
            return table, states, neighbours
    raise UnknownName("it is neither a rule such as B3/S23 nor a known name such as HighLife")


def _split_states(text: str) -> tuple[str, int]:
    """The two-state rule in the text, and the number of states. Other families are refused."""
    for spelling, family in _OTHER_FAMILIES.items():
        if re.fullmatch(spelling, text):
            raise RuleError(f"{family} rules are not supported")
    for spelling in _GENERATIONS:
        if match := re.fullmatch(spelling, text):
            return match["rule"] + match["suffix"], int(match["states"])
    return text, 2


def _wolfram(number: int) -> Transitions:
    """Each row is born from the one above it, and stays: a one-dimensional rule's history."""
    if number % 2 or number > 254:
        raise RuleError("a one-dimensional rule is W and an even number up to 254")
    table = bytes(bool(seen & CENTRE or number >> seen // NE & 1) for seen in range(ARRANGEMENTS))
    # Wn is kept as a name, since the same table given as a MAP has always been spelled as one.
    return Transitions(2, (table,), name=f"W{number}" if number else None)


def _arrangements(terms: str, neighbours: int) -> set[int]:
    """The arrangements of neighbours that one side of a rule, such as `2-a34`, lists.

    As in Golly, only a digit's first term can stand for all of its arrangements. A later term
    just adds its letters or, after a minus, removes them: `22-a` and `2-a2` are both `2-a`.
    """
    listed: dict[int, set[int]] = {}
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", terms):
        count = int(digit)
        if count > neighbours.bit_count():
            raise RuleError(f"a cell has only {neighbours.bit_count()} neighbours, not {count}")
        if letters and neighbours != MOORE:
            raise RuleError("letters are not supported in hexagonal or von Neumann rules")
        classes = _hensel_classes(count)
        if unknown := set(letters) - set(classes):
            raise RuleError(f"there is no arrangement {count}{min(unknown)}")
        if count not in listed:
            listed[count] = _with_count(count, neighbours) if minus or not letters else set()
        named = {index for letter in letters for index in classes[letter]}
        listed[count] = listed[count] - named if minus else listed[count] | named
    return set().union(*listed.values())


def _with_count(count: int, neighbours: int) -> set[int]:
    return {index for index in _subsets(neighbours) if index.bit_count() == count}


@cache
def _subsets(cells: int) -> list[int]:
    return [index for index in range(ARRANGEMENTS) if not index & ~cells]


@cache
def _hensel_classes(count: int) -> dict[str, set[int]]:
    complement = MOORE if count > 4 else 0
    return {
        letter: {turned(example ^ complement, symmetry) for symmetry in SYMMETRIES}
        for letter, example in sorted(_HENSEL_EXAMPLES.get(min(count, 8 - count), {}).items())
    }


def _parse_map(text: str, marked: bool) -> tuple[bytes, int, int]:
    if not (match := re.fullmatch(_MAP, text)):
        raise UnknownName("MAP must be followed by 86, 22 or 6 base64 characters")
    encoded, states = match.groups("2")
    is_plain = int(states) == 2 and not marked
    cells = (_CELLS_BY_MAP_LENGTH if is_plain else _CELLS_WITH_MORE_STATES)[len(encoded)]
    bits = "".join(f"{byte:08b}" for byte in binascii.a2b_base64(encoded + "=="))
    alive, used = dict(zip(_in_map_order(cells), bits, strict=True)), sum(cells)
    table = bytes(alive[index & used] == "1" for index in range(ARRANGEMENTS))
    return table, int(states), used & ~CENTRE


def _in_map_order(cells: tuple[int, ...]) -> list[int]:
    return list(map(sum, product(*((0, cell) for cell in cells))))


def spell(transitions: Transitions) -> str:
    """The first of B/S, V, H, Hensel and MAP that gives the table of a rule that has one."""
    table, states = transitions.stated_table, transitions.states
    spellings = (_by_counts(table, states, cells) for cells in _NEIGHBOURS_BY_SUFFIX.values())
    if found := list(filter(None, spellings)):
        return min(found, key=lambda spelling: re.search("[a-z]", spelling) is not None)
    return _as_map(table, _CELLS_BY_MAP_LENGTH[86]) + (f"/{states}" if states > 2 else "")


def counts_of(transitions: Transitions) -> tuple[frozenset[int], frozenset[int]] | None:
    """The counts of neighbours that give birth and survival, if nothing else matters."""
    if (ranged := transitions.ranged) and ranged.counts_neighbours:
        from sparselife.rules.ranged import runs_of

        birth, survival = (frozenset().union(*runs_of(n)) for n in (ranged.birth, ranged.survival))
        return birth, survival
    transitions = transitions.marked.base if transitions.marked else transitions
    if not transitions.tables:
        return None
    table = transitions.stated_table
    for neighbours in _NEIGHBOURS_BY_SUFFIX.values():
        birth, survival = (frozenset(map(int, _counts(table, n, neighbours))) for n in (0, CENTRE))
        if all(
            alive == ((index & neighbours).bit_count() in (survival if index & CENTRE else birth))
            for index, alive in enumerate(table)
        ):
            return birth, survival
    return None


def _by_counts(table: bytes, states: int, neighbours: int) -> str | None:
    """The table as birth and survival among these neighbours, if it can be given so."""
    suffix = next(key for key, cells in _NEIGHBOURS_BY_SUFFIX.items() if cells == neighbours)
    birth, survival = (
        _counts(table, centre, neighbours) if suffix else _letters(table, centre)
        for centre in (0, CENTRE)
    )
    text = (
        f"B{birth}/S{survival}{suffix}" if states == 2 else f"{survival}/{birth}/{states}{suffix}"
    )
    return text if _parse_table(text)[0] == table else None


def _as_map(table: bytes, cells: tuple[int, ...]) -> str:
    bits = "".join(str(table[index]) for index in _in_map_order(cells))
    packed = int(bits, 2).to_bytes(len(bits) // 8)
    return "MAP" + binascii.b2a_base64(packed, newline=False).decode().rstrip("=")


def _counts(table: bytes, centre: int, neighbours: int) -> str:
    counts = {index.bit_count() for index in _subsets(neighbours) if table[index | centre]}
    return "".join(map(str, sorted(counts)))


def _letters(table: bytes, centre: int) -> str:
    terms = []
    for digit in _counts(table, centre, MOORE):
        classes = _hensel_classes(int(digit))
        present = "".join(key for key in classes if table[min(classes[key]) | centre])
        absent = "".join(key for key in classes if key not in present)
        terms.append(digit + min(present, "-" + absent, key=len) if absent else digit)
    return "".join(terms)

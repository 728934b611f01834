"""The text being read, the blocks that it is cut into, and how to report on a place in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any, NamedTuple

import attrs

from sparselife.errors import Advice, FormatError, LimitError, RuleError, SparseLifeError, placed
from sparselife.formats.text.regex import regex
from sparselife.rule import Rule
from sparselife.rules.files import RuleFile
from sparselife.rules.files.lookup import Place
from sparselife.support.limits import MAX_DIGITS, MAX_LISTED_CELLS, brief

NUMBER_TOO_LONG = f"a number is too long: the limit in a file is {MAX_DIGITS:,} digits"
CUT_SHORT = "the file is cut short"

_LINE = regex(r"\S[^\n]*")


class Role(Enum):
    HEADER = auto()  # it says how to read the cells, as `x = 3, y = 3` and `#P 0 0` do
    CELLS = auto()
    COMMENT = auto()
    WRAPPING = auto()  # such as `[code]`
    PROSE = auto()  # outside any pattern


class Line(NamedTuple):
    """A line, or part of one. Cells come many lines at a time, since a file may have millions."""

    role: Role
    offset: int
    text: str

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


@attrs.define
class Block:
    """The lines of one pattern, in order, with the comments and prose that go with it."""

    format: str
    lines: list[Line]
    # The nearest lines on either side of the cells, unless a wrapping or a pattern comes first.
    above: Line | None = None
    below: Line | None = None
    value: Any = None  # of JSON or a Python literal

    def having(self, *roles: Role) -> list[Line]:
        return [line for line in self.lines if line.role in roles]

    def stripped(self, *roles: Role) -> Iterator[tuple[int, str]]:
        """The offset and text of each single line in these roles that is not blank."""
        for _, offset, text in self.having(*roles):
            for line in _LINE.finditer(text):
                yield offset + line.start(), line[0].rstrip()


@attrs.define
class Source:
    """Text with `\\n` line ends. Places are offsets, turned into lines only for a message."""

    name: str
    text: str
    max_cells: int
    assumed_rule: Rule  # for a pattern that states none
    rule_files: Sequence[RuleFile]  # those that were in the text
    rule_places: Sequence[Place]  # where one is looked for next
    _counted: tuple[int, int] = (0, 1)  # an offset and its line, so as not to count from the top

    def line_at(self, offset: int) -> int:
        start, line = self._counted
        line += self.text.count("\n", start, offset) - self.text.count("\n", offset, start)
        self._counted = offset, line
        return line

    def place(self, offset: int | None) -> str:
        return self.name if offset is None else f"{self.name}, line {self.line_at(offset)}"

    def error(
        self, offset: int | None, message: str, kind: type[SparseLifeError] = FormatError
    ) -> SparseLifeError:
        return kind(message, place=self.place(offset))

    @contextmanager
    def errors_at(self, offset: int | None) -> Iterator[None]:
        """Give this place to the errors of code that knows nothing of files."""
        try:
            yield
        except (RuleError, LimitError) as error:
            raise placed(error, self.place(offset)) from None

    def integer(self, offset: int, digits: str) -> int:
        if len(digits) > MAX_DIGITS and len(digits.lstrip("+-")) > MAX_DIGITS:
            raise self.error(offset, NUMBER_TOO_LONG, LimitError)
        return int(digits)

    def check_population(self, offset: int | None, at_least: int) -> None:
        if at_least <= self.max_cells:
            return
        way_out = Advice.UNIVERSE_LOAD if at_least <= MAX_LISTED_CELLS else Advice.MACROCELL
        raise LimitError(
            f"too many live cells: at least {brief(at_least)}, and the limit is "
            f"{brief(self.max_cells)}",
            place=self.place(offset),
            advice=way_out,
        )

    def check_state(self, offset: int, state: int, rule: Rule) -> None:
        if state >= rule.states:
            raise self.error(
                offset,
                f"a cell has state {state}, but {rule} has only {rule.states} states, counted from "
                "0; if the file gives no rule, put a line such as '#R WireWorld' above the cells",
            )


def through_last(text: str, characters: str) -> int:
    """The end of the last line that has one of these characters, or 0.

    It spares a regular expression that needs one of them from searching megabytes of cells.
    """
    last = max(map(text.rfind, characters))
    return 0 if last < 0 else next_line(text, last)


def next_line(text: str, offset: int) -> int:
    """The start of the line below this place, or the end of the text."""
    return text.find("\n", offset) + 1 or len(text)


def excerpt(text: str, length: int = 40) -> str:
    """Quote a file's text in a message: briefly, and with no control characters."""
    return repr(text[:length] + "..." if len(text) > length else text)

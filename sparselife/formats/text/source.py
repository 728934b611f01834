"""The text being read, and how a reader reports on a place in it."""

import inspect
import warnings
from collections.abc import Iterator, Sequence

import attrs

from sparselife.cells.accelerator import FindAccelerator, no_accelerator
from sparselife.errors import FormatError, LimitError, SparseLifeError, SparseLifeWarning
from sparselife.formats.text.regex import regex
from sparselife.rules.files.lookup import Place
from sparselife.support.limits import MAX_DIGITS, MAX_LISTED_CELLS, Advice, brief

NUMBER_TOO_LONG = f"a number is too long: the limit in a file is {MAX_DIGITS:,} digits"
SECOND_PATTERN = "a second pattern starts here; split the file, or read each with load_all"
NO_CELLS = "not a pattern file: it holds comments, but no cells"
NO_ROWS = "there are no cells under the header; the file may be cut short"

_LINE = regex(r"\S[^\n]*")


@attrs.frozen
class Source:
    """Text with `\\n` line ends. Places are offsets, turned into lines only for a message."""

    name: str
    text: str
    max_cells: int
    find_accelerator: FindAccelerator = no_accelerator
    first_line: int = 1  # its number, if the text is a part of a file
    keep_states: bool = False  # or else a rule such as LifeHistory is read as two-state
    rule_places: Sequence[Place] = ()  # where a rule file is looked for first
    stated_rules: list[str] = attrs.Factory(list)  # those that the reader has met

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The offset and stripped text of each line that is not blank."""
        for match in _LINE.finditer(self.text, start, len(self.text) if end is None else end):
            yield match.start(), match[0].rstrip()

    def error(
        self, offset: int | None, message: str, kind: type[SparseLifeError] = FormatError
    ) -> SparseLifeError:
        return kind(self._placed(offset, message))

    def warn(self, message: str, offset: int | None = None) -> None:
        warnings.warn(self._placed(offset, message), SparseLifeWarning, stacklevel=_caller_level())

    def _placed(self, offset: int | None, message: str) -> str:
        if offset is None and self.first_line == 1:
            return f"{self.name}: {message}"
        line = self.text.count("\n", 0, offset or 0) + self.first_line
        return f"{self.name}, line {line}: {message}"

    def integer(self, offset: int, digits: str) -> int:
        if len(digits) > MAX_DIGITS and len(digits.lstrip("+-")) > MAX_DIGITS:
            raise self.error(offset, NUMBER_TOO_LONG, LimitError)
        return int(digits)

    def check_population(self, offset: int | None, at_least: int) -> None:
        if at_least <= self.max_cells:
            return
        way_out = Advice.UNIVERSE_LOAD if at_least <= MAX_LISTED_CELLS else Advice.MACROCELL
        message = (
            f"too many live cells: at least {brief(at_least)}, and the limit is "
            f"{brief(self.max_cells)}; {way_out}"
        )
        raise self.error(offset, message, LimitError)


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


def _caller_level() -> int:
    """The `stacklevel` that makes a warning point at the user's own line."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith("sparselife."):
        frame, level = frame.f_back, level + 1
    return level

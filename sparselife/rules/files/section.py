"""A section of a rule file, which knows where its reader is and how much work has been done."""

from collections.abc import Iterator

import attrs

from sparselife.errors import LimitError, RuleError, SparseLifeError, warn
from sparselife.support.limits import MAX_RULE_BRANCHES, MAX_RULE_STEPS

_LONGEST_NUMBER = 9


@attrs.define
class Section:
    source: str  # what messages call the file
    first_line: int  # the number of the line that starts with @
    lines: list[str]  # those after it
    line: int = attrs.Factory(lambda self: self.first_line, takes_self=True)
    _steps: int = 0
    _branches: int = 0

    def __iter__(self) -> Iterator[str]:
        """Each line that holds more than a comment. An error meanwhile names that line."""
        for number, whole in enumerate(self.lines, self.first_line + 1):
            self.line = number
            if text := whole.partition("#")[0].strip():
                yield text
        self.line = self.first_line

    def error(self, message: str, kind: type[SparseLifeError] = RuleError) -> SparseLifeError:
        return kind(message, place=f"{self.source}, line {self.line}")

    def warn(self, message: str) -> None:
        warn(str(self.error(message)))

    def number(self, word: str, what: str, least: int, most: int) -> int:
        if is_number(word) and least <= int(word) <= most:
            return int(word)
        raise self.error(f"{what} must be from {least} to {most}, not {word[:40]!r}")

    def spend_steps(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_RULE_STEPS:
            message = f"the table is too intricate: the limit is {MAX_RULE_STEPS:,} steps of work"
            raise self.error(message, LimitError)

    def spend_branches(self, branches: int) -> None:
        self._branches += branches
        if self._branches > MAX_RULE_BRANCHES:
            message = f"the rule's tree is too large: the limit is {MAX_RULE_BRANCHES:,} branches"
            raise self.error(message, LimitError)


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) <= _LONGEST_NUMBER

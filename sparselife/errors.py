"""The errors and the warning that sparselife raises."""

import sys
import warnings
from collections.abc import Mapping
from enum import StrEnum
from types import FrameType
from typing import TypeVar


class Advice(StrEnum):
    """Ways past an error that only a program can take. The command and the editor have others."""

    UNIVERSE = (
        "use a Universe, whose pattern(box) gives a window and whose save() writes any size as .mc"
    )
    UNIVERSE_LOAD = "open the file with Universe.load(), which takes more"
    MACROCELL = "only a macrocell (.mc) file, opened with Universe.load(), can hold so many"
    MEMORY = "allow more memory"
    TILES = "advance() can run it on the tiles engine, which comes with the [fast] extra"
    LIVE = "live() leaves out walls and marks"


class SparseLifeError(Exception):
    """Base of sparselife's own errors.

    Its message is made of three fields: the `place`, such as a file and a line, the `cause`, and
    any `advice`. The first and last may be None.
    """

    def __init__(
        self, cause: str = "", *, place: str | None = None, advice: Advice | None = None
    ) -> None:
        self.cause, self.place, self.advice = cause, place, advice
        super().__init__(worded(self, {advice: advice} if advice else {}))


class FormatError(SparseLifeError, ValueError):
    """A file or text is not a pattern that can be read, or a format cannot hold a pattern."""


class RuleError(SparseLifeError, ValueError):
    """A rule is malformed or unsupported, or does not allow what was asked."""


class LimitError(SparseLifeError):
    """A size, memory or generation limit was reached."""


class MissingExtraError(SparseLifeError):
    """A feature needs an optional dependency that is not installed."""


class SparseLifeWarning(UserWarning):
    """Something worked, but perhaps not as intended."""


def warn(message: str) -> None:
    """Give a SparseLifeWarning that points at the user's own line."""
    frame: FrameType | None = sys._getframe()  # noqa: SLF001
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("sparselife."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SparseLifeWarning, stacklevel=level)


_Error = TypeVar("_Error", bound=SparseLifeError)


def placed(error: _Error, place: str) -> _Error:
    """The same error at this place, unless it knows its own."""
    return error if error.place else type(error)(error.cause, place=place, advice=error.advice)


def worded(error: SparseLifeError, advice: Mapping[Advice, str]) -> str:
    """The message for a reader who can be given only this advice, in these words."""
    message = f"{error.place}: {error.cause}" if error.place else error.cause
    return (
        f"{message}; {advice[error.advice]}" if error.advice and error.advice in advice else message
    )

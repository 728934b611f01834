"""The errors and the warning that sparselife raises."""


class SparseLifeError(Exception):
    """Base of sparselife's own errors."""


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

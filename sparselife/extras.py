"""Optional dependencies: whether they are there, and what to say when they are not."""

from importlib.util import find_spec

from sparselife.errors import MissingExtraError


def installed(*modules: str) -> bool:
    """Whether these top-level modules could be imported, without importing them."""
    try:
        return all(find_spec(module) is not None for module in modules)
    except ImportError:
        return False


def install_hint(extra: str) -> str:
    return f'in a clone of sparselife, run: pip install ".[{extra}]"'


def require(extra: str, feature: str, *modules: str) -> None:
    """Raise MissingExtraError unless the modules that a feature takes from an extra are there."""
    if not installed(*modules):
        raise MissingExtraError(f"{feature} needs the [{extra}] extra; {install_hint(extra)}")

"""`sparselife info`: versions, which engines can be used, and the compiled cache."""

import argparse
import platform

from sparselife import __version__
from sparselife.cli.output import printable
from sparselife.errors import SparseLifeError

HELP = "show versions, the usable engines and the compiled cache"

_PACKAGES = (
    "attrs",
    "numba",
    "llvmlite",
    "numpy",
    "platformdirs",
    "pillow",
    "matplotlib",
    "fastapi",
    "uvicorn",
    "websockets",
    "pydantic",
    "distributed",
    "python-sat",
    "anywidget",
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--compile", action="store_true", help="first compile the fast engines, if they need it"
    )


def execute(args: argparse.Namespace) -> None:
    from sparselife.engines import registry
    from sparselife.engines.readiness import cache_summary, forget_failure, readiness

    if args.compile:
        forget_failure()
    states = {name: readiness(name, compile=args.compile) for name in registry.ENGINES}
    versions = {
        "sparselife": __version__,
        "Python": f"{platform.python_version()} on {platform.platform(terse=True)}",
    }
    versions |= {package: _version(package) for package in _PACKAGES}
    engines = {name: state.description for name, state in states.items()}
    sections = [
        "\n".join(f"{term:13}{printable(text)}" for term, text in section.items())
        for section in (versions, engines, {"cache": cache_summary()})
    ]
    print("\n\n".join(sections))
    if args.compile and not all(state.usable for state in states.values()):
        raise SparseLifeError("the fast engines could not be compiled")


def _version(package: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"

"""The public interface changes only on purpose, and the inside keeps its shape."""

import argparse
import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import attrs
import pytest

import sparselife as sl
from sparselife.cli import COMMANDS
from sparselife.pattern import document_of
from sparselife.web.app import create_app

HERE, SOURCE = Path(__file__).parent, Path(sl.__file__).parent
PAGES = [page for page in (HERE.parent / "docs").glob("*.md") if page.stem != "architecture"]
MANUAL = "".join(page.read_text("utf-8") for page in PAGES)
OPERATORS = {"__or__", "__and__", "__sub__", "__xor__", "__len__", "__iter__", "__contains__"}
OPERATORS |= {"__array__", "__le__", "__ge__"}


def signature(function):
    full = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in full.parameters.values() if p.name != "self"]
    return str(inspect.Signature(bare))


def members(cls):
    names = [name for name in vars(cls) if not name.startswith("_") or name in OPERATORS]
    if cls is sl.Rule:  # the rest of its attributes are the package's own
        names = [name for name in names if f"Rule.{name}" in MANUAL or f"rule.{name}" in MANUAL]
    elif attrs.has(cls):
        names += [name for name in attrs.fields_dict(cls) if not name.startswith("_")]
    return [(name, getattr(cls, name, None)) for name in sorted(set(names))]


def library_lines():
    for name in sorted(sl.__all__):
        value = getattr(sl, name)
        if not inspect.isclass(value):
            yield name + signature(value)
            continue
        bases = ", ".join(base.__name__ for base in value.__bases__)
        yield f"class {name}({bases})"
        if value in (sl.Pattern, sl.Universe, sl.Box):
            yield name + signature(value.__init__)
        for member, content in members(value):
            yield f"{name}.{member}{signature(content) if callable(content) else ''}"


def command_lines():
    for command in COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"sparselife.cli.{command}").configure(parser)
        words = ["/".join(action.option_strings) or action.metavar for action in parser._actions]
        yield from (f"sparselife {command} {word}" for word in words)


def route_lines():
    for route in create_app(document_of(sl.Pattern())).routes:
        if not route.path.startswith("/_page/"):  # the page's own, and private
            yield f"{'/'.join(sorted(route.methods))} {route.path}"


def test_the_public_interface_is_as_recorded():
    """To change it, change the record too, and say in the changelog what users must do."""
    recorded = (HERE / "public_interface.txt").read_text().splitlines()
    assert [*library_lines(), *command_lines(), *route_lines()] == recorded


@pytest.mark.parametrize("name", sl.__all__)
def test_public_names_have_docstrings(name):
    value = getattr(sl, name)
    assert value.__doc__
    if inspect.isclass(value):
        for member, content in members(value):
            if member not in OPERATORS and (
                inspect.isroutine(content) or isinstance(content, property)
            ):
                assert content.__doc__, member


def layers():
    """The modules and packages of the root, in the order of the architecture page's tree."""
    page = (HERE.parent / "docs" / "architecture.md").read_text()
    return re.findall(r"^  (\w+)(?:/|\.py) ", page, re.MULTILINE)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module == "sparselife":
            yield from (alias.name for alias in node.names if alias.name != "__version__")
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("sparselife."):
            yield from node.module.split(".")[1:2]


def test_imports_point_one_way():
    order, seen = layers(), set()
    for path in SOURCE.rglob("*.py"):
        own = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        if own in ("__init__", "__main__"):
            continue
        seen.add(own)
        for other in set(imported_by(path)) - {own}:
            assert order.index(other) < order.index(own), f"{path} imports {other}"
    assert seen == set(order)

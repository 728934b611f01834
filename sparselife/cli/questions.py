"""Asking one question of each of many patterns, and going on past those that fail."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable

import attrs

from sparselife.cells.document import Document
from sparselife.cli.arguments import open_entries
from sparselife.cli.output import describe, printable, say
from sparselife.errors import SparseLifeError


@attrs.frozen
class Answer:
    facts: dict[str, object]  # for --json
    text: str


def answer_each(args: argparse.Namespace, ask: Callable[[Document, int | None], Answer]) -> None:
    """Print each answer as soon as it is known, under its source if there may be several.

    `ask` takes a pattern and its number from 1, which is None for a pattern alone.
    """
    number = failures = 0
    for number, entry in enumerate(open_entries(args), 1):
        if entry.alone:
            answer = ask(entry.read(), None)
            print(json.dumps({"source": entry.place} | answer.facts) if args.json else answer.text)
            continue
        try:
            answer = ask(entry.read(), number)
        except (SparseLifeError, OSError, ValueError, MemoryError) as error:
            failures += 1
            cause = describe(error)
            is_placed = getattr(error, "place", None) or getattr(error, "filename", None)
            say(f"error: {cause}" if is_placed else f"error: {entry.place}: {cause}")
            if args.json:
                print(json.dumps({"source": entry.place, "error": cause}), flush=True)
            continue
        if args.json:
            print(json.dumps({"source": entry.place} | answer.facts), flush=True)
        else:
            gap = "\n" if number > failures + 1 else ""
            print(f"{gap}==> {printable(entry.place)} <==\n{answer.text}", flush=True)
    if failures:
        raise SparseLifeError(f"{failures:,} of {number:,} failed")

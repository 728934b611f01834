"""`sparselife identify`: say what a pattern is."""

import argparse

import attrs

from sparselife.cells.document import Document
from sparselife.cli.arguments import add_question_arguments
from sparselife.cli.questions import Answer, answer_each

HELP = "say whether a pattern is a still life, oscillator, spaceship or gun, or what it becomes"
_FATE_LIMIT_FACTOR = 10  # so that the default limit gives that of `fate`


def configure(parser: argparse.ArgumentParser) -> None:
    add_question_arguments(parser, 10_000, "the longest period to look for")
    parser.add_argument(
        "--all", action="store_true", help="give the heat and the rest for a very large pattern too"
    )


def execute(args: argparse.Namespace) -> None:
    answer_each(args, lambda document, _: _answer(document, args))


def _answer(document: Document, args: argparse.Namespace) -> Answer:
    from sparselife.analysis.identify import Kind, fields_at_hand, identity_of
    from sparselife.analysis.infobox import Facts
    from sparselife.objects.budget import Budget
    from sparselife.objects.walls import trailless

    with Budget(args.timeout, "the pattern was not identified"):
        identity = identity_of(trailless(document), args.limit)
        is_brief = identity.infobox and identity.infobox.is_costly and not args.all
        omitted = {}
        if is_brief:
            known = fields_at_hand(identity)
            names = [field.name for field in attrs.fields(type(identity))[:-1]] + [*Facts._fields]
            facts = {name: known.get(name) for name in names}
            omitted = {"omitted": [name for name in names if name not in known]}
        else:
            facts = attrs.asdict(identity)
            facts |= facts.pop("infobox") or dict.fromkeys(Facts._fields)
        future = _fate(document, args.limit) if identity.kind == Kind.UNKNOWN else None
    lines = []
    for field, value in facts.items():
        if value is not None:
            lines.append(f"{field:14}{round(value, 2) if isinstance(value, float) else value}")
    for field, value in (future or {}).items():
        if isinstance(value, dict):
            value = ", ".join(f"{count} {code}" for code, count in value.items()) or None
        if value is not None:
            lines.append(f"{'fate' if field == 'kind' else field:14}{value}")
    if omitted:
        lines.append("(--all adds the heat and the rest, which take long for so large a pattern)")
    return Answer(facts | {"fate": future} | omitted, "\n".join(lines))


def _fate(document: Document, limit: int) -> dict[str, object]:
    """The fields of the pattern's fate, in forms that JSON has."""
    from sparselife.analysis.fate import fate_of

    found = fate_of(document, _FATE_LIMIT_FACTOR * limit)
    return attrs.asdict(found) | {"growth": None if found.growth is None else str(found.growth)}

"""The editor's JavaScript and styles as one script, for the homes that have no server."""

import json
from pathlib import Path

STATIC = Path(__file__).with_name("static")


def script() -> str:
    """It defines `load(name)`, which imports one of the modules, and STYLES."""
    files = {path.name: path.read_text("utf-8") for path in sorted(STATIC.glob("*.js"))}
    loader = files.pop("loader.js")
    styles = "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob("*.css")))
    return f"const FILES = {literal(files)};\nconst STYLES = {literal(styles)};\n{loader}"


def literal(value: object) -> str:
    """JSON in which no text can end a page's script element."""
    return json.dumps(value).replace("<", "\\u003c")

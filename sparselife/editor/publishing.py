"""The editor's home in a single HTML file, where Pyodide runs the controller in a worker."""

from __future__ import annotations

import gzip
import io
import os
import time
import zipfile
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.metadata import files
from pathlib import Path
from string import Template

import attr
import attrs

from sparselife.cells.document import Document
from sparselife.editor import bundle, frames, transfers
from sparselife.editor.messages import Message
from sparselife.editor.session import Session
from sparselife.errors import LimitError
from sparselife.pattern import Pattern
from sparselife.sources import catalogue
from sparselife.support.atomic import atomic_write
from sparselife.universe import Universe, snapshot_of
from sparselife.views.canvas import one_line
from sparselife.views.picture import check_destination

PYODIDE = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"
MAX_PAGE_BYTES = 2_000_000
_PREVIEW_SIDE = 1024  # pixels
_PACKAGE = Path(__file__).resolve().parents[1]
_NOT_IN_A_BROWSER = {"cli", "web", "jit", "compiled", "compiled.py", "kernel", "hashlife", "tiles"}


def publish(
    world: Pattern | Universe, path: str | os.PathLike[str], *, runtime: str | None = None
) -> None:
    """Write one HTML file that opens the editor on this world, with no server or installed Python.

    `runtime` is the URL of the folder of Pyodide's files, by default a release on its usual CDN.
    """
    publish_document(snapshot_of(world), path, runtime)


def publish_document(document: Document, path: str | os.PathLike[str], runtime: str | None) -> None:
    if not isinstance(runtime, str | None):
        raise TypeError(f"runtime must be the URL of Pyodide's folder, not {runtime!r:.60}")
    check_destination(path, "a page", ("html", "htm"))
    session = Session(document, time.monotonic)
    view = frames.View.of_all(session.world.bounds(), _PREVIEW_SIDE)
    preview = frames.frame(session, view, None)
    name, text = transfers.write(document)
    content = _deflated(text)
    if len(content) > MAX_PAGE_BYTES // 10:  # as a macrocell it may be far smaller
        tree_name, tree = transfers.write_as(document, "mc")
        if len(smaller := _deflated(tree)) < len(content):
            name, content = tree_name, smaller
    status = {"busy": False, "copied": True, "wait": None}
    frame = Message(preview.header | status, preview.payload)
    data = {
        "runtime": (runtime or PYODIDE).rstrip("/") + "/",
        "key": sha256(content).hexdigest(),  # so that no other page's world takes this one's place
        "name": name,
        "world": b64encode(content).decode(),
        "preview": b64encode(_deflated(frame.pack())).decode(),
        "packages": b64encode(_packages()).decode(),
    }
    template = Template((bundle.STATIC / "published.html").read_text("utf-8"))
    title = escape(one_line(document.labels.name or "sparselife"))
    page = template.substitute(title=title, script=bundle.script(), data=bundle.literal(data))
    if (size := len(page.encode())) >= MAX_PAGE_BYTES:
        raise LimitError(
            f"this world is too big to publish: the page would take {size:,} bytes, and the "
            f"limit is {MAX_PAGE_BYTES:,}; publish a smaller one, whose page can open your file"
        )
    with atomic_write(path) as file:
        file.write(page.encode())


def _deflated(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=5, mtime=0)  # the highest level is very slow on soups


def _packages() -> bytes:
    """A zip archive of all that the controller imports, and of the catalogue."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, path in sorted(_files()):
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED, 9)
    return data.getvalue()


def _files() -> Iterator[tuple[str, Path]]:
    for folder in (_PACKAGE, *(Path(module.__path__[0]) for module in (attr, attrs))):
        for path in folder.rglob("*.py"):
            name = path.relative_to(folder.parent)
            if _NOT_IN_A_BROWSER.isdisjoint(name.parts):
                yield name.as_posix(), path
    for entry in catalogue.entries():
        yield f"sparselife/patterns/{entry.path.name}", entry.path
    for file in files("attrs") or ():
        if file.name == "LICENSE":  # which must go with any copy
            yield "attrs/LICENSE", Path(str(file.locate()))

"""The manual's examples: `pycon` blocks as doctests, and `console` blocks as commands."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_session(text):
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        script = f'sparselife() {{ "{sys.executable}" -m sparselife "$@"; }}; {command}'
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
        result = subprocess.run(
            ["sh", "-c", script], capture_output=True, encoding="utf-8", env=environment
        )
        assert result.returncode == 0, f"{command}\n{result.stderr}"
        same = doctest.OutputChecker().check_output(expected, result.stdout, FLAGS)
        assert same, f"{command}\n{result.stdout}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "patterns", tmp_path / "patterns")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, text in BLOCK.findall(page.read_text("utf-8")):
        if kind == "console":
            run_session(text)
            continue
        test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
        failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False)
        assert attempted
        assert not failed
        names = test.globs


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"

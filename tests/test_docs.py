"""The manual's examples: `pycon` blocks as doctests, and `console` blocks as commands."""

import doctest
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import matplotlib
import pytest

from tests.cli.processes import PATIENCE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_script(script):
    with subprocess.Popen(
        ["sh", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        process_group=0,
    ) as shell:
        try:
            output, errors = shell.communicate(timeout=PATIENCE)
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)  # the shell's commands too
            raise
    return shell.returncode, output, errors


def run_session(text):
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        script = f'sparselife() {{ "{sys.executable}" -m sparselife "$@"; }}; {command}'
        status, output, errors = run_script(script)
        assert status == 0, f"{command}\n{errors}"
        same = doctest.OutputChecker().check_output(expected, output, FLAGS)
        assert same, f"{command}\n{output}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "patterns", tmp_path / "patterns")
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")  # so that the tutorial's plot needs no window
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

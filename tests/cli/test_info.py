import re
import tomllib
from pathlib import Path

import attrs

from sparselife import __version__
from sparselife.cli import main
from tests.cli.processes import sparselife


def rows(text):
    return dict(line.split(None, 1) for line in text.splitlines() if line)


def test_versions_engines_and_the_cache(capsys):
    assert main(["info", "--compile"]) == 0
    report = rows(capsys.readouterr().out)
    assert (report["sparselife"], report["attrs"]) == (__version__, attrs.__version__)
    assert {report[name] for name in ("sets", "pyhashlife", "tiles", "hashlife")} == {"ready"}
    assert "KiB" in report["cache"]


def test_every_package_of_every_extra_is_listed(capsys):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    needed = {
        re.match(r"[\w-]+", requirement)[0]
        for extra in extras.keys() - {"all", "dev"}
        for requirement in extras[extra]
    }
    assert main(["info"]) == 0
    assert {"numba", "anywidget"} <= needed <= rows(capsys.readouterr().out).keys()


def test_the_base_install_says_what_the_fast_engines_need(tmp_path):
    hide = "import sys; sys.modules.update(numba=None, llvmlite=None, numpy=None)"
    (tmp_path / "sitecustomize.py").write_text(hide)
    for flags, status in (([], 0), (["--compile"], 1)):
        result = sparselife("info", *flags, env={"PYTHONPATH": str(tmp_path)})
        report = rows(result.stdout)
        assert (result.returncode, report["pyhashlife"]) == (status, "ready")
        assert 'pip install ".[fast]"' in report["tiles"]


def test_an_old_numba_and_an_unwritable_cache_are_named(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import numba; numba.__version__ = '0.61.2'")
    unwritable = tmp_path / "sitecustomize.py" / "cache"
    settings = {"PYTHONPATH": str(tmp_path), "SPARSELIFE_CACHE_DIR": str(unwritable)}
    settings["TMPDIR"] = str(tmp_path)
    report = rows(sparselife("info", env=settings).stdout)
    assert report["hashlife"].startswith("unusable: numba 0.61.2 is installed")
    assert "cannot be written" in report["cache"]

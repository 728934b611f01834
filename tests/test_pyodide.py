"""The base install in Pyodide, which has no threads, processes or compiler. It runs under Node.

Install npm's `pyodide` anywhere, and set NODE_PATH to that `node_modules`.
"""

import json
import shutil
import subprocess
from pathlib import Path

import attrs
import pytest

import sparselife as sl

ROOT = Path(sl.__file__).parents[1]
RUNNER = """
const [program, ...folders] = process.argv.slice(1);
require("pyodide").loadPyodide().then((pyodide) => {
  for (const folder of folders) pyodide.mountNodeFS("/site/" + folder.split("/").pop(), folder);
  pyodide.runPython("import sys; sys.path.append('/site'); sys.dont_write_bytecode = True");
  pyodide.runPython(program);
});
"""
PROGRAM = """
import json, sys
import sparselife as sl
from sparselife.editor.controller import Controller
from sparselife.editor.messages import Message
from sparselife.pattern import document_of

gun = sl.named("gosper gun")
sl.save(gun.advance(30), "gun.mc.gz")
universe = sl.Universe.load("gun.mc.gz")
universe.advance(10**12 - 30)
wire = sl.loads("x = 5, y = 1, rule = WireWorld BA3C!")
identify = Message({"do": "identify", "id": 1, "pixels": [0, 0, 0, 0], "shift": 0})
print(json.dumps({
    "editor": Controller(document_of(gun)).handle(identify)[0].header["title"],
    "platform": sys.platform,
    "acorn": sl.named("acorn").advance(5206).population,
    "gun": universe.population,
    "glider": sl.identify(sl.named("glider").rewind(4)).speed,
    "fate": sl.fate(gun).kind,
    "lifespan": sl.settle(sl.named("diehard")).lifespan,
    "wire": wire.step().to_rows(),
    "soups": sl.soup_search(1, seed="a").census,
    "picture": bytes(sl.draw(gun)).startswith(b"<svg"),
}))
"""


def has_pyodide():
    command = ["node", "-e", "require.resolve('pyodide')"]
    return shutil.which("node") and not subprocess.run(command, capture_output=True).returncode


@pytest.mark.skipif(not has_pyodide(), reason="needs Node, and npm's pyodide on NODE_PATH")
def test_the_base_install_runs():
    site = Path(attrs.__file__).parents[1]
    folders = [ROOT / "sparselife", ROOT / "patterns", site / "attr", site / "attrs"]
    command = ["node", "-e", RUNNER, PROGRAM, *folders]
    result = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert result.returncode == 0, result.stderr[-3000:]
    assert json.loads(result.stdout) == {
        "platform": "emscripten",
        "editor": "gun",
        "acorn": 633,
        "gun": 166666666713,
        "glider": "c/4 diagonal",
        "fate": "gun",
        "lifespan": 130,
        "wire": [[3, 2, 1, 3, 3]],
        "soups": sl.soup_search(1, seed="a").census,
        "picture": True,
    }

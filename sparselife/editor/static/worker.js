// Runs the controller for a published page. The first message says where Python is to be had.

const PROGRAM = `
import sys
from pyodide.ffi import to_js

sys.path.insert(0, "/packages")
from sparselife.editor.controller import Controller
from sparselife.editor.messages import Message
from sparselife.pattern import Pattern, document_of

controller = Controller(document_of(Pattern()))
lambda data: to_js([each.pack() for each in controller.handle(Message.unpack(data.to_bytes()))])
`;

let handle;

async function start({ runtime, packages }) {
  // Pyodide would wait for ever for these, were they missing.
  for (const file of ["pyodide.asm.wasm", "python_stdlib.zip"]) {
    const response = await fetch(runtime + file, { method: "HEAD" });
    if (!response.ok) throw new Error(`${file} is missing`);
  }
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: runtime });
  pyodide.unpackArchive(packages, "zip", { extractDir: "/packages" });
  handle = pyodide.runPython(PROGRAM);
  postMessage({ isReady: true });
}

onmessage = async ({ data }) => {
  try {
    if (!handle) return await start(data);
    for (const answer of handle(data)) postMessage({ answer }, [answer.buffer]);
  } catch (error) {
    postMessage({ failure: String(error).trim().split("\n").at(-1) });
  }
};

// The editor's home in a single file. The controller runs in a worker, in Pyodide.

import { element } from "./dom.js";
import { fillPage } from "./page.js";
import { tabStorage } from "./storage.js";
import { fromBase64, unpack } from "./wire.js";

const LOADING = "Loading Python, which takes about 6 MB the first time\u2026";

async function inflated(base64) {
  const stream = new Blob([fromBase64(base64)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** A page opened from disk may not start a worker from a blob, but may from a data address. */
function workerOf(script) {
  const type = "text/javascript";
  const address =
    location.protocol === "file:"
      ? `data:${type},${encodeURIComponent(script)}`
      : URL.createObjectURL(new Blob([script], { type }));
  return new Worker(address, { type: "module" });
}

function workerTransport(worker, preview, runtime) {
  let hasOpened = false;
  return {
    send: (bytes) => worker.postMessage(bytes, [bytes.buffer]),
    listen({ opened, received, closed }) {
      const failed = (cause) => {
        const what = hasOpened
          ? `Python has stopped (${cause}).`
          : `Python could not be fetched from ${runtime}, so the pattern cannot be run or changed.`;
        closed(`${what} Download still works. Check the connection, and reload the page.`);
      };
      worker.onerror = ({ message }) => failed(message);
      worker.onmessage = ({ data }) => {
        if (data.failure) return failed(data.failure);
        if (data.answer) return received(unpack(data.answer));
        hasOpened = true;
        opened();
      };
      received(preview);
      received({ kind: "news", note: LOADING });
    },
  };
}

export async function start({ runtime, name, world, preview, packages, key }, styles, script) {
  document.head.append(element("style", styles));
  const [folder, worker] = [new URL(runtime, location.href).href, workerOf(script)];
  worker.postMessage({ runtime: folder, packages: fromBase64(packages) });

  // The controller starts empty and takes up the kept world, which at first is the published one.
  const [text, storage] = [new TextDecoder().decode(await inflated(world)), tabStorage(key)];
  const frame = unpack(new Uint8Array(await inflated(preview)));
  storage.first = { name, text, generation: frame.generation };
  fillPage(workerTransport(worker, frame, folder), storage);
}

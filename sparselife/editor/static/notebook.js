// The editor's home in a notebook: a shadow root, the kernel's comm, and the notebook's theme.

import { element } from "./dom.js";
import { mount } from "./editor.js";
import { unpack } from "./wire.js";

const KERNEL_GONE = "The kernel has gone. Download still gives the cells.";
const PIECE_BYTES = 2 ** 19;
const [FIRST_PATIENCE, LONGEST_PATIENCE] = [2000, 15_000]; // milliseconds before asking again

/** The other side of relay.py, which says why messages go in pieces and are repeated. */
function commTransport(model, signal) {
  const view = Math.random().toString(36);
  let [number, awaited, deliver] = [0, null, null];

  function exchange(piece, more) {
    const content = { view, number: ++number, more };
    let timer;
    const ask = (patience) => {
      if (signal.aborted || awaited === null) return;
      timer = setTimeout(() => ask(Math.min(2 * patience, LONGEST_PATIENCE)), patience);
      model.send(content, undefined, [piece.slice().buffer]);
    };
    return new Promise((resolve) => {
      awaited = (answer) => {
        clearTimeout(timer);
        resolve(answer);
      };
      ask(FIRST_PATIENCE);
    });
  }

  async function send(bytes) {
    const answers = [];
    for (let at = 0; at < bytes.length || answers.at(-1).more; at += PIECE_BYTES) {
      const end = at + PIECE_BYTES;
      answers.push(await exchange(bytes.subarray(at, end), end < bytes.length));
    }
    const whole = new Uint8Array(answers.reduce((sum, { piece }) => sum + piece.length, 0));
    answers.reduce((at, { piece }) => (whole.set(piece, at), at + piece.length), 0);
    let at = 0;
    for (const length of answers.at(-1).lengths) deliver(unpack(whole.subarray(at, (at += length))));
  }

  return {
    send,
    listen({ opened, received, changed, closed }) {
      deliver = received;
      const listeners = {
        "msg:custom": (content, [part] = []) => {
          if (content.view !== view) return content.changed && changed();
          const piece = new Uint8Array(part?.buffer ?? 0, part?.byteOffset, part?.byteLength);
          if (content.number === number) awaited?.({ ...content, piece });
        },
        comm_live_update: () => {
          awaited = null;
          closed(KERNEL_GONE);
        },
      };
      for (const [event, listener] of Object.entries(listeners)) {
        model.on(event, listener);
        signal.addEventListener("abort", () => model.off(event, listener));
      }
      opened();
    },
  };
}

/** Every notebook has its own way to name its theme, but a dark one has light text. */
function isDark(host) {
  const [red, green, blue] = getComputedStyle(host).color.match(/[\d.]+/g) ?? [];
  return Number(red) + Number(green) + Number(blue) > 3 * 128;
}

/** Mount an editor in a widget's element, and return the function that takes it down. */
export function show(model, parent, styles) {
  const [host, root, leaving] = [element("div"), element("div"), new AbortController()];
  host.attachShadow({ mode: "open" }).append(element("style", styles), root);
  parent.append(host);
  const editor = mount(root, { transport: commTransport(model, leaving.signal), isEmbedded: true });

  const followTheme = () => editor.setDark(isDark(host));
  const observers = [new ResizeObserver(followTheme), new MutationObserver(followTheme)];
  observers[0].observe(host); // it has no colour until it is in the document
  for (const holder of [document.documentElement, document.body]) {
    observers[1].observe(holder, { attributes: true });
  }
  return () => {
    leaving.abort();
    for (const observer of observers) observer.disconnect();
    editor.unmount();
  };
}

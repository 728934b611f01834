// Keys. They work only while the focus is in the editor, and leave a focused control its own.

import { isField } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_PIXELS = 96;
const LONG_MOVE = 10; // dots

// The ids of the buttons that keys stand for.
const PLAIN = {
  n: "step",
  b: "back",
  r: "reset",
  f: "fit",
  i: "identify",
  x: "flip-x",
  y: "flip-y",
  "<": "turn-left",
  ",": "turn-left",
  ">": "turn-right",
  ".": "turn-right",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  "/": "catalogue",
  delete: "delete",
  backspace: "delete",
};
const WITH_CONTROL = { z: "undo", y: "redo", a: "select-all", c: "copy", x: "cut" };
const TOOLS = { d: "draw", e: "erase", s: "select", p: "pan" };

export function listenToKeys(editor, actions) {
  const { dom, floating, notices, picker, runner, selection, tools, viewer } = editor;
  const { camera, canvas } = viewer;
  const middleCell = () => camera.cellAt(camera.middle);

  function showCursor(on) {
    viewer.showsCursor = on;
    if (on) viewer.point(null);
    viewer.refresh();
  }

  /** Enter is a click on the middle cell. To select, it is pressed at each of two corners. */
  function enter(event) {
    if (floating.box) return floating.place();
    if (tools.isAtWork) return tools.end();
    if (tools.needsZoom) return notices.note("Zoom in to draw: here a pixel is many cells.");
    showCursor(true);
    selection.set(null);
    if (tools.begin(middleCell(), event) && !tools.isSelecting) tools.end();
  }

  function arrow([x, y], shiftKey) {
    if (tools.subject && !tools.isAtWork) {
      const cells = BigInt(shiftKey ? LONG_MOVE : 1) << BigInt(camera.shift);
      return tools.subject.move(BigInt(x) * cells, BigInt(y) * cells);
    }
    const pixels = shiftKey ? camera.dotSize : PAN_PIXELS;
    viewer.pan(x * pixels, y * pixels);
    showCursor(true);
    if (tools.isAtWork) tools.moveTo(middleCell());
  }

  /** Escape ends the latest thing begun. With nothing to end, it is the notebook's. */
  function escape() {
    if (tools.isAtWork) return () => tools.cancel();
    if (floating.box) return actions.cancel;
    if (runner.isActive) return actions.stop;
    return selection.box && (() => selection.set(null));
  }

  function actionFor(event) {
    const { key, target, shiftKey } = event;
    const letter = key.toLowerCase();
    if (key === "Escape") return escape();
    if (isField(target) || event.altKey) return null;
    if (event.ctrlKey || event.metaKey) {
      const id = letter === "z" && shiftKey ? "redo" : WITH_CONTROL[letter];
      // With no cells selected, Ctrl-C is for any text that is.
      return ["copy", "cut"].includes(id) && !selection.box ? null : actions[id];
    }
    if (key === "Enter") return target === canvas && !shiftKey ? () => enter(event) : null;
    if (key in ARROWS) {
      // The slider, and text that scrolls, have their own use for arrows.
      return target.matches("input, p, dd") ? null : () => arrow(ARROWS[key], shiftKey);
    }
    if (key === " " && target.matches("button, summary")) return null;
    if (key === " ") return runner.isActive ? actions.stop : actions.start;
    if (key === "[" || key === "]") return () => runner.changeSpeed(key === "[" ? -1 : 1);
    if (/^\d$/.test(key)) return picker.isShown && (() => picker.type(key, event.timeStamp));
    if (letter in TOOLS) return () => tools.choose(TOOLS[letter]);
    return tools.isAtWork ? null : actions[PLAIN[letter]];
  }

  dom.root.addEventListener("keydown", (event) => {
    if (!event.key) return; // picking from a list of suggestions sends such an event
    const inDialog = event.target.closest("dialog");
    const action = !inDialog && actionFor(event);
    // In a notebook, a stray letter would add or delete a cell. Its chords still reach it.
    const isChord = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
    const isForHost = event.key === "Escape" || (isChord && event.key === "Enter");
    const isShortcut = (event.ctrlKey || event.metaKey) && !isField(event.target);
    if (action || inDialog || !(isForHost || isShortcut)) event.stopPropagation();
    if (!action) return;
    event.preventDefault();
    action();
  });
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && showCursor(true));
  canvas.addEventListener("blur", () => showCursor(false));
}

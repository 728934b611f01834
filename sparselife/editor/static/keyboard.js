// Keys. They work only while the focus is in the editor, and leave a focused control its own.

import { isField } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_PIXELS = 96;
const LONG_MOVE = 10; // dots
const NO_CURSOR = "To use the keyboard, press an arrow key. Enter then acts on the marked cell.";
const RERUN =
  "Running this cell again starts a new editor. Press the keys once more to do that; " +
  "your drawing will then be under Recent.";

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

const isChord = (event) => event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;

export function listenToKeys(editor, actions) {
  const { dom, floating, link, notices, picker, runner, selection, tools, viewer } = editor;
  const { camera, canvas } = viewer;
  const middleCell = () => camera.cellAt(camera.middle);

  function showCursor(on) {
    viewer.showsCursor = on;
    if (on) viewer.point(null);
    viewer.refresh();
  }

  /** Enter is a click on the marked cell. To select, it is pressed at each of two corners. */
  function enter(event) {
    if (event.repeat) return;
    if (floating.box) return floating.place();
    if (tools.isAtWork) return tools.end();
    if (tools.needsZoom) return notices.note("Zoom in to draw: here a pixel is many cells.");
    // The canvas is often handed the focus, and a stray Enter must then change nothing.
    if (!viewer.showsCursor) return notices.note(NO_CURSOR);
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

  /** In a notebook, Enter with Shift, Ctrl or Alt runs the cell, and so replaces this editor. */
  let warnedAt = null;
  function beforeRerun({ repeat }) {
    if (!link.frame?.isDrawn || (warnedAt === link.frame.epoch && !repeat)) return null;
    return () => {
      warnedAt = link.frame.epoch;
      notices.warn(RERUN);
    };
  }

  function actionFor(event) {
    const { key, target, shiftKey } = event;
    const letter = key.toLowerCase();
    if (key === "Escape") return escape();
    if (key === "Enter" && editor.isEmbedded && isChord(event)) return beforeRerun(event);
    if (isField(target) || event.altKey) return null;
    if (event.ctrlKey || event.metaKey) {
      const id = letter === "z" && shiftKey ? "redo" : WITH_CONTROL[letter];
      const isForText = !selection.box || String(dom.highlight) !== "";
      return ["copy", "cut"].includes(id) && isForText ? null : actions[id];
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
    const isForHost = event.key === "Escape" || (isChord(event) && event.key === "Enter");
    const isShortcut = (event.ctrlKey || event.metaKey) && !isField(event.target);
    if (action || inDialog || !(isForHost || isShortcut)) event.stopPropagation();
    if (!action) return;
    event.preventDefault();
    action();
  });
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && showCursor(true));
  canvas.addEventListener("blur", () => showCursor(false));
}

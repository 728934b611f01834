// Keys. They work anywhere but in a field, and leave a focused control the keys that are its own.

import { isField } from "./dom.js";
import { note } from "./notices.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_PIXELS = 96;

export function listenToKeys({ actions, viewer, runner, pen }) {
  const { camera, canvas } = viewer;

  function toggleMiddleCell() {
    if (camera.shift) return note("Zoom in to draw: here a pixel is many cells.");
    pen.down(camera.cellAt(camera.middle));
    pen.up();
  }

  const keys = {
    " ": () => (runner.running ? actions.stop() : actions.start()),
    n: actions.step,
    b: actions.back,
    r: actions.reset,
    f: actions.fit,
    "+": actions["zoom-in"],
    "=": actions["zoom-in"],
    "-": actions["zoom-out"],
    "[": () => runner.changeSpeed(-1),
    "]": () => runner.changeSpeed(1),
  };

  function actionFor({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
    if (key === "Escape") return actions.stop;
    if (isField(target) || altKey || pen.isDown) return null;
    if (ctrlKey || metaKey) return key === "z" ? actions.back : null;
    if (key === "Enter") return target === canvas ? toggleMiddleCell : null;
    if (key === " " && target.matches("button, summary")) return null;
    if (!(key in ARROWS)) return keys[key.toLowerCase()];
    if (target.matches("input, p, dd")) return null; // the slider, or text that scrolls
    const pixels = shiftKey ? camera.dotSize : PAN_PIXELS;
    return () => viewer.pan(...ARROWS[key].map((direction) => direction * pixels));
  }

  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (event.target === canvas) viewer.point(null);
    action();
  });
  for (const type of ["focus", "blur"]) canvas.addEventListener(type, () => viewer.refresh());
}

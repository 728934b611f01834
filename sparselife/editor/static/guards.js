// Keeps one press from landing on something that it was not meant for.

const DOUBLE_CLICK = { milliseconds: 400, pixels: 8 };
const DOUBLE_ENTER = 600; // milliseconds

const controlOf = (target) => target.closest("button, canvas, input, select, textarea, summary");

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The second half of a double click does nothing if the first has put something else there. */
function guardDoubleClicks(root) {
  let [last, isStray] = [null, false];
  const down = (event) => {
    const { clientX: x, clientY: y, timeStamp } = event;
    const control = controlOf(event.target);
    isStray =
      last !== null &&
      control !== last.control &&
      timeStamp - last.timeStamp < DOUBLE_CLICK.milliseconds &&
      Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK.pixels;
    last = { x, y, timeStamp, control: isStray ? last.control : control };
  };
  root.addEventListener("pointerdown", down, { capture: true });
  root.addEventListener("keydown", () => ([last, isStray] = [null, false]), { capture: true });
  for (const type of ["pointerdown", "mousedown", "click"]) {
    root.addEventListener(type, (event) => isStray && swallow(event), { capture: true });
  }
}

/** Nor does a second or held Enter, if the first has moved the focus. */
function guardEnter(root) {
  let last = null;
  const down = (event) => {
    const { key, target, timeStamp, repeat } = event;
    const isEcho = key === "Enter" && last && (repeat || timeStamp - last.timeStamp < DOUBLE_ENTER);
    if (isEcho && target !== last.target) {
      last.timeStamp = timeStamp;
      return swallow(event);
    }
    last = key === "Enter" ? { target, timeStamp } : null;
  };
  root.addEventListener("keydown", down, { capture: true });
  for (const type of ["pointerdown", "input"]) {
    root.addEventListener(type, () => (last = null), { capture: true });
  }
}

/**
 * Leaving a field applies what was typed, which may change the world under the pointer. So a press
 * that leaves one draws nothing, and works a button only if there is then nothing to be read.
 */
function guardTyping({ dom, worldForm }) {
  let isLeaving = false;
  const down = (event) => {
    isLeaving = worldForm.hasTyped && !event.target.closest("#world");
    if (!isLeaving || event.target.id !== "canvas") return;
    swallow(event);
    dom.focusCanvas();
  };
  const click = async (event) => {
    const button = isLeaving && event.target.closest("button");
    isLeaving = false;
    if (!button) return;
    swallow(event);
    dom.focusCanvas(); // not every browser lets a button take the focus from the field
    if (await worldForm.wentWell) button.click();
  };
  dom.root.addEventListener("pointerdown", down, { capture: true });
  dom.root.addEventListener("click", click, { capture: true });
}

export function setUpGuards(editor) {
  guardDoubleClicks(editor.dom.root);
  guardEnter(editor.dom.root);
  guardTyping(editor);
}

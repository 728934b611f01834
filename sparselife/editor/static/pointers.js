// Mouse, pen and touch on the canvas: one pointer uses the tool, and two pan and pinch.

const WHEEL_PER_LEVEL = 60;
const PINCH_WHEEL_GAIN = 4; // a trackpad's pinch arrives as tiny wheel events with Ctrl held
const PINCH_PER_LEVEL = 1.4;
const CLICK_SLACK = 4; // pixels

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export class Pointers {
  #editor;
  #viewer;
  #tools;
  #points = new Map();
  #anchor = null; // the point that a pan has reached
  #spread = 0; // of two fingers, at the last change of level
  #wheel = 0;
  #click = null; // while a press would pan: where it began, and what to do if it ends there

  constructor(editor) {
    const { viewer, tools } = editor;
    [this.#editor, this.#viewer, this.#tools] = [editor, viewer, tools];
    const listen = (type, handler, options) =>
      viewer.canvas.addEventListener(type, handler.bind(this), options);
    listen("pointerdown", this.#down);
    listen("pointermove", this.#move);
    listen("pointerup", this.#up);
    listen("pointercancel", this.#up);
    listen("pointerleave", () => viewer.point(null));
    listen("wheel", this.#turnWheel, { passive: false });
    // Or the browser takes a quick drag for a fling, and the next tap only for its end.
    listen("touchstart", (event) => event.preventDefault(), { passive: false });
    listen("contextmenu", (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }

  #pointOf(event) {
    const { left, top } = this.#viewer.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  #centre() {
    const points = [...this.#points.values()];
    const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    return { x: Math.round(mean("x")), y: Math.round(mean("y")) };
  }

  #down(event) {
    const { camera, canvas } = this.#viewer;
    const point = this.#pointOf(event);
    canvas.setPointerCapture(event.pointerId);
    this.#points.set(event.pointerId, point);
    this.#viewer.point(point);
    this.#viewer.showsCursor = false;
    this.#editor.dom.focusCanvas();
    this.#tools.cancel();
    const usesTool = this.#points.size === 1 && event.button === 0;
    const cell = camera.cellAt(point);
    this.#click = null;
    if (usesTool && this.#tools.begin(cell, event)) return;
    this.#regrip();
    if (usesTool) this.#click = { point, action: () => this.#clicked(cell, event) };
  }

  #clicked(cell, { pointerType, shiftKey }) {
    const { floating, notices } = this.#editor;
    if (this.#tools.needsZoom) notices.note("Zoom in to draw: here a pixel is many cells.");
    else if (pointerType !== "touch") floating.placeAt(cell, shiftKey);
  }

  #move(event) {
    const point = this.#pointOf(event);
    const isDown = this.#points.has(event.pointerId);
    this.#viewer.point(point);
    if (isDown) this.#points.set(event.pointerId, point);
    if (isDown === this.#tools.isAtWork) this.#tools.moveTo(this.#viewer.camera.cellAt(point));
    if (!isDown || this.#tools.isAtWork) return;
    if (this.#click && distance(this.#click.point, point) >= CLICK_SLACK) this.#click = null;
    const centre = this.#centre();
    this.#anchor ??= centre; // Escape has ended the tool's gesture
    this.#viewer.pan(this.#anchor.x - centre.x, this.#anchor.y - centre.y);
    this.#anchor = centre;
    if (this.#points.size === 2) this.#pinch();
  }

  #up(event) {
    if (!this.#points.delete(event.pointerId)) return;
    if (event.type === "pointerup") this.#click?.action();
    this.#click = null;
    if (event.type === "pointercancel") this.#tools.cancel();
    else this.#tools.end();
    if (this.#points.size) this.#regrip();
    else this.#anchor = null;
  }

  #regrip() {
    this.#anchor = this.#centre();
    if (this.#points.size === 2) this.#spread = distance(...this.#points.values());
  }

  #pinch() {
    const spread = distance(...this.#points.values());
    const levels = Math.trunc(Math.log(spread / this.#spread) / Math.log(PINCH_PER_LEVEL));
    if (!levels || !Number.isFinite(levels)) return;
    this.#viewer.zoom(levels, this.#anchor);
    this.#spread = spread;
  }

  #turnWheel(event) {
    // Scrolling through a notebook must not stop at each editor.
    const { dom, isEmbedded } = this.#editor;
    if (isEmbedded && !dom.root.contains(dom.focused)) return;
    event.preventDefault();
    if (this.#tools.isAtWork) return;
    const inPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const gain = event.ctrlKey ? PINCH_WHEEL_GAIN : 1;
    this.#wheel += event.deltaY * (inPixels ? gain : WHEEL_PER_LEVEL);
    if (Math.abs(this.#wheel) < WHEEL_PER_LEVEL) return;
    this.#viewer.zoom(-Math.sign(this.#wheel), this.#pointOf(event));
    this.#wheel = 0;
  }
}

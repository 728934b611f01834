// Mouse, pen and touch on the canvas: one pointer uses the tool, and two pan and pinch.

import { note } from "./notices.js";

const WHEEL_PER_LEVEL = 60;
const PINCH_WHEEL_GAIN = 4; // a trackpad's pinch arrives as tiny wheel events with Ctrl held
const PINCH_PER_LEVEL = 1.4;
const CLICK_SLACK = 4; // pixels

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export class Pointers {
  #viewer;
  #pen;
  #tool = "draw";
  #points = new Map();
  #anchor = null; // the point that a pan has reached
  #spread = 0; // of two fingers, at the last change of level
  #wheel = 0;
  #triedToDrawAt = null;

  constructor(viewer, pen) {
    this.#viewer = viewer;
    this.#pen = pen;
    const listen = (type, handler, options) =>
      viewer.canvas.addEventListener(type, handler.bind(this), options);
    listen("pointerdown", this.#down);
    listen("pointermove", this.#move);
    listen("pointerup", this.#up);
    listen("pointercancel", this.#up);
    listen("pointerleave", () => viewer.point(null));
    listen("wheel", this.#turnWheel, { passive: false });
    listen("contextmenu", (event) => event.preventDefault());
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.addEventListener("click", () => this.#choose(button.dataset.tool));
    }
  }

  #choose(tool) {
    this.#tool = tool;
    this.#viewer.canvas.classList.toggle("panning", tool === "pan");
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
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
    this.#pen.cancel();
    const alone = this.#points.size === 1;
    const drawing = alone && this.#tool !== "pan" && event.button === 0 && !event.shiftKey;
    this.#triedToDrawAt = drawing && camera.shift ? point : null;
    if (drawing && !camera.shift) this.#pen.down(camera.cellAt(point), this.#tool === "erase");
    else this.#regrip();
  }

  #move(event) {
    const point = this.#pointOf(event);
    this.#viewer.point(point);
    if (!this.#points.has(event.pointerId)) return;
    this.#points.set(event.pointerId, point);
    if (this.#pen.isDown) return this.#pen.moveTo(this.#viewer.camera.cellAt(point));
    const centre = this.#centre();
    this.#viewer.pan(this.#anchor.x - centre.x, this.#anchor.y - centre.y);
    this.#anchor = centre;
    if (this.#points.size === 2) this.#pinch();
  }

  #up(event) {
    if (!this.#points.delete(event.pointerId)) return;
    if (this.#triedToDrawAt && distance(this.#triedToDrawAt, this.#pointOf(event)) < CLICK_SLACK) {
      note("Zoom in to draw: here a pixel is many cells.");
    }
    if (event.type === "pointercancel") this.#pen.cancel();
    else if (this.#pen.isDown) this.#pen.up();
    if (this.#points.size) this.#regrip();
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
    event.preventDefault();
    if (this.#pen.isDown) return;
    const inPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const gain = event.ctrlKey ? PINCH_WHEEL_GAIN : 1;
    this.#wheel += event.deltaY * (inPixels ? gain : WHEEL_PER_LEVEL);
    if (Math.abs(this.#wheel) < WHEEL_PER_LEVEL) return;
    this.#viewer.zoom(-Math.sign(this.#wheel), this.#pointOf(event));
    this.#wheel = 0;
  }
}

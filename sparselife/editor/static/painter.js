// Draws on the canvas: the board, the latest frame, grid lines, and the edit that is under way.

import { drawDots } from "./dots.js";

const SMALLEST_RULED_CELL = 6;
const LARGEST_STRETCH = 1e6; // pixels; a stale picture bigger than this is not worth drawing
const SELECTION_OPACITY = 0.14;
const COLOUR_NAMES = ["ground", "outside", "grid", "cell", "muted", "select"];

/** The start and length of a stretch of pixels, cut off a little beyond the screen. */
function span(from, to, screen) {
  const clamp = (value) => Math.max(-4, Math.min(screen + 4, value));
  return [clamp(from), clamp(to) - clamp(from)];
}

export class Painter {
  stroke = null; // { cells, state }
  selection = null; // a box
  dragged = null; // the box to which the selection's cells are being dragged
  floating = null; // { box, picture, shift }
  cursor = null; // the cell on which Enter would act
  #canvas;
  #context;
  #camera;
  #frame = null;
  #picture = document.createElement("canvas");
  #theme = {};
  #palette = null; // a multi-state rule's colours, which take the place of the theme's
  #colours = {};

  constructor(canvas, camera) {
    this.#canvas = canvas;
    this.#context = canvas.getContext("2d", { alpha: false });
    this.#camera = camera;
  }

  get theme() {
    return this.#theme;
  }

  /** The colour of each state, unless the rule has just the usual two. */
  get states() {
    return this.#palette?.states;
  }

  get stateNames() {
    return this.#palette?.names;
  }

  readColours() {
    const style = getComputedStyle(this.#canvas);
    const entries = COLOUR_NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
    this.#colours = this.#theme = Object.fromEntries(entries);
    if (this.#frame) this.take(this.#frame);
  }

  /** Keep a frame, to be painted until the next one comes, wherever the camera goes meanwhile. */
  take(frame) {
    this.#frame = frame;
    if (frame.labels) this.#palette = frame.palette;
    this.#colours = { ...this.#theme, ...this.#palette };
    if (!frame.pixels || !this.#colours.cell) return;
    const [width, height] = [frame.pixels.width, frame.pixels.height].map(Number);
    const colour = this.states ?? this.#colours.cell;
    drawDots(this.#picture, { width, height }, frame.payload, colour);
  }

  paint() {
    const { width, height } = this.#camera;
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (this.#canvas.width !== across) this.#canvas.width = across;
    if (this.#canvas.height !== down) this.#canvas.height = down;
    this.#context.setTransform(across / width, 0, 0, down / height, 0, 0);
    this.#context.imageSmoothingEnabled = false;

    const board = this.#boardOnScreen();
    this.#fill("outside", 0, 0, width, height);
    this.#fill("ground", ...board);
    this.#paintWorld(0n, 0n);
    this.#paintStroke();
    this.#paintDragged();
    this.#paintFloating();
    this.#paintGrid(...board);
    this.#paintEdge(...board);
    this.#paintSelection(this.floating?.box ?? this.dragged ?? this.selection);
    this.#paintCursor();
  }

  #fill(colour, x, y, width, height) {
    this.#context.fillStyle = this.#colours[colour];
    this.#context.fillRect(x, y, width, height);
  }

  /** The board's rectangle, cut off a little beyond the screen. A side of 0 has no end. */
  #boardOnScreen() {
    const camera = this.#camera;
    const board = this.#frame?.board ?? { x: 0n, y: 0n, width: 0n, height: 0n };
    const near = camera.pointOf(board);
    const far = camera.pointOf({ x: board.x + board.width, y: board.y + board.height });
    const [x, width] = board.width ? span(near.x, far.x, camera.width) : [-4, camera.width + 8];
    const [y, height] = board.height ? span(near.y, far.y, camera.height) : [-4, camera.height + 8];
    return [x, y, width, height];
  }

  /** A box's rectangle, cut off a little beyond the screen and never too small to see. */
  #onScreen(box) {
    const camera = this.#camera;
    const near = camera.pointOf(box);
    const far = camera.pointOf({ x: box.x + box.width, y: box.y + box.height });
    const [x, width] = span(near.x, far.x, camera.width);
    const [y, height] = span(near.y, far.y, camera.height);
    return [x, y, Math.max(width, 1), Math.max(height, 1)];
  }

  /** Paint a picture whose dots are 2^shift cells wide, with its corner at a cell. */
  #paintPicture(picture, shift, x, y) {
    const [width, height] = [picture.width, picture.height].map((n) => BigInt(n) << BigInt(shift));
    const near = this.#camera.pointOf({ x, y });
    const far = this.#camera.pointOf({ x: x + width, y: y + height });
    if (far.x - near.x < LARGEST_STRETCH && far.y - near.y < LARGEST_STRETCH) {
      this.#context.drawImage(picture, near.x, near.y, far.x - near.x, far.y - near.y);
    }
  }

  #paintWorld(dx, dy) {
    const { pixels, shift } = this.#frame ?? {};
    if (!pixels) return;
    const [x, y] = [pixels.x, pixels.y].map((dots) => dots << BigInt(shift));
    this.#paintPicture(this.#picture, shift, x + dx, y + dy);
  }

  #paintDragged() {
    const [from, to] = [this.selection, this.dragged];
    if (!from || !to) return;
    this.#fill("ground", ...this.#onScreen(from));
    this.#context.save();
    this.#context.beginPath();
    this.#context.rect(...this.#onScreen(to));
    this.#context.clip();
    this.#paintWorld(to.x - from.x, to.y - from.y);
    this.#context.restore();
  }

  #paintFloating() {
    if (!this.floating) return;
    const { picture, shift, box } = this.floating;
    this.#paintPicture(picture, shift, box.x, box.y);
  }

  #paintSelection(box) {
    if (!box) return;
    const [x, y, width, height] = this.#onScreen(box);
    this.#context.globalAlpha = SELECTION_OPACITY;
    this.#fill("select", x, y, width, height);
    this.#context.globalAlpha = 1;
    this.#context.setLineDash(this.floating ? [5, 4] : []);
    this.#outline("select", x, y, width + 1, height + 1);
    this.#context.setLineDash([]);
  }

  #paintStroke() {
    if (!this.stroke) return;
    const size = this.#camera.dotSize;
    const { ground, cell: live } = this.#colours;
    this.#context.fillStyle = (this.states ?? [ground, live])[this.stroke.state];
    for (const cell of this.stroke.cells) {
      const { x, y } = this.#camera.pointOf(cell);
      this.#context.fillRect(x, y, size, size);
    }
  }

  #paintGrid(left, top, width, height) {
    const size = this.#camera.dotSize;
    if (size < SMALLEST_RULED_CELL) return;
    const first = this.#camera.pointOf(this.#camera.cellAt({ x: left, y: top }));
    for (let x = first.x; x < left + width; x += size) this.#fill("grid", x, top, 1, height);
    for (let y = first.y; y < top + height; y += size) this.#fill("grid", left, y, width, 1);
  }

  /** Walls are solid, and edges that join are dashed. */
  #paintEdge(x, y, width, height) {
    this.#context.setLineDash(this.#frame?.form.shape === "walled" ? [] : [6, 5]);
    this.#outline("muted", x - 1, y - 1, width + 2, height + 2);
    this.#context.setLineDash([]);
  }

  #paintCursor() {
    if (!this.cursor) return;
    const { x, y } = this.#camera.pointOf(this.cursor);
    const size = this.#camera.dotSize;
    this.#outline("ground", x - 3, y - 3, size + 7, size + 7);
    this.#outline("select", x - 1, y - 1, size + 3, size + 3);
  }

  #outline(colour, x, y, width, height) {
    this.#context.strokeStyle = this.#colours[colour];
    this.#context.lineWidth = 2;
    this.#context.strokeRect(x, y, width, height);
  }
}

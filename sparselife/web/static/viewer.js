// Keeps the canvas, the camera and the server's frames in step with one another.

import { Camera } from "./camera.js";
import { byId, setText } from "./dom.js";
import { Painter } from "./painter.js";

const ORIGIN = { x: 0n, y: 0n, width: 1n, height: 1n };
const LARGEST_FITTED_BOARD = 4096n;
const SPECK = 32n; // pixels
const LONGEST_COORDINATE = 12;

function readBox(numbers) {
  if (!numbers) return null;
  const [x, y, width, height] = numbers.map(BigInt);
  return { x, y, width, height };
}

function brief(number) {
  const [, sign, digits] = String(number).match(/(-?)(.*)/);
  if (digits.length <= LONGEST_COORDINATE) return String(number);
  return `${sign}${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}

export class Viewer {
  canvas = byId("canvas");
  camera = new Camera();
  painter = new Painter(this.canvas, this.camera);
  frame = null;
  #connection;
  #following = false;
  #pointer = null;
  #requested = { serial: 0, key: "" };

  constructor(connection) {
    this.#connection = connection;
    this.#measure();
    this.camera.onChange = () => this.refresh();
    new ResizeObserver(() => this.#measure()).observe(this.canvas);
    addEventListener("resize", () => this.refresh()); // the pixel ratio may change alone
    connection.on("frame", (frame) => this.#take(frame));
    for (const kind of ["busy", "closed"]) connection.on(kind, () => this.#markBusy());
  }

  get following() {
    return this.#following;
  }

  set following(on) {
    this.#following = on;
    byId("follow").setAttribute("aria-pressed", on);
    if (on) this.fit();
  }

  /** Show the whole board, or the whole pattern if there is no board that it would show up on. */
  fit() {
    if (!this.frame) return;
    const { board, bounds } = this.frame;
    const sides = [board.width, board.height];
    const isBoard = sides.every((side) => side && (side <= LARGEST_FITTED_BOARD || !bounds));
    this.camera.fit(isBoard ? board : (bounds ?? ORIGIN), { isBoard });
  }

  /** Fit, if the pattern would otherwise be out of view or a speck. */
  reveal() {
    if (!this.frame) return;
    const { bounds, pixels } = this.frame;
    const isSpeck = !pixels || (pixels.width < SPECK && pixels.height < SPECK);
    if (this.#following || (bounds && !pixels) || (this.camera.shift && isSpeck)) this.fit();
  }

  pan(dx, dy) {
    this.following = false;
    this.camera.pan(dx, dy);
  }

  zoom(levels, point) {
    this.following = false;
    this.camera.zoom(levels, point);
  }

  /** Say where the pointer is, or null, so that the cell under it can be named. */
  point(point) {
    this.#pointer = point;
    this.#describePlace();
  }

  isAlive(cell) {
    const dots = this.frame?.pixels;
    if (!dots || this.frame.shift) return false;
    const [x, y] = [cell.x - dots.x, cell.y - dots.y];
    return x >= 0n && x < dots.width && this.frame.payload[Number(y * dots.width + x)] > 0;
  }

  refresh() {
    const { camera, canvas } = this;
    const typing = canvas.matches(":focus-visible") && !this.#pointer && !camera.shift;
    this.painter.cursor = typing ? camera.cellAt(camera.middle) : null;
    this.painter.paint();
    this.#describePlace();
    this.#requestView();
    this.#markBusy();
  }

  get #upToDate() {
    return this.frame?.serial === this.#requested.serial;
  }

  #measure() {
    this.camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
  }

  #take(message) {
    const [bounds, board, pixels] = [message.bounds, message.board, message.pixels].map(readBox);
    const before = this.frame?.board;
    this.frame = { ...message, bounds, board, pixels };
    this.painter.take(this.frame);
    const newBoard = board.width !== before?.width || board.height !== before?.height;
    const escaped = this.#following && bounds && !this.camera.shows(bounds);
    if (newBoard || escaped) this.fit();
    else this.refresh();
    const lost = bounds && !pixels && this.#upToDate;
    setText("hint", lost ? "The pattern is out of view. Fit or Follow finds it." : "");
  }

  /** One request at a time, so that a fast drag never queues up pictures of the past. */
  #requestView() {
    const view = { pixels: this.camera.visibleDots().map(String), shift: this.camera.shift };
    const key = JSON.stringify(view);
    if (!this.#upToDate || key === this.#requested.key) return;
    this.#requested = { serial: this.#requested.serial + 1, key };
    this.#connection.tell("view", { ...view, serial: this.#requested.serial });
  }

  #markBusy() {
    const { busy, closed } = this.#connection;
    this.canvas.setAttribute("aria-busy", !closed && (busy || !this.#upToDate));
  }

  #describePlace() {
    const { camera } = this;
    const cell = camera.cellAt(this.#pointer ?? camera.middle);
    const scale = camera.shift
      ? `1 px = ${camera.shift > 10 ? `2^${camera.shift}` : 2 ** camera.shift} cells`
      : `1 cell = ${camera.dotSize} px`;
    setText("place", `${scale} \u00b7 x ${brief(cell.x)}, y ${brief(cell.y)}`);
  }
}

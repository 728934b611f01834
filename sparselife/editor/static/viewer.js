// Keeps the canvas, the camera and the controller's frames in step with one another.

import { contains } from "./boxes.js";
import { Camera } from "./camera.js";
import { Painter } from "./painter.js";

const ORIGIN = { x: 0n, y: 0n, width: 1n, height: 1n };
const LARGEST_FITTED_BOARD = 4096n;
const SPECK = 32n; // pixels
const LONGEST_COORDINATE = 12;

function brief(number) {
  const [, sign, digits] = String(number).match(/(-?)(.*)/);
  if (digits.length <= LONGEST_COORDINATE) return String(number);
  return `${sign}${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}

export class Viewer {
  camera = new Camera();
  showsCursor = false; // while the keyboard is what points
  #dom;
  #link;
  #following = false;
  #followsOpening = true; // the opening pattern is followed until the user takes over
  #pointer = null;
  #requested = "";
  #needsFit = true;
  #resizes = new ResizeObserver(() => this.#measure());

  constructor({ dom, link }) {
    [this.#dom, this.#link] = [dom, link];
    this.canvas = dom.byId("canvas");
    this.painter = new Painter(this.canvas, this.camera);
    this.camera.onChange = () => this.refresh();
    this.#resizes.observe(this.canvas);
    this.#setFollowing(true);
    link.view = () => this.#view();
    link.on("frame", (frame, before) => this.#take(frame, before));
    link.on("status", () => this.canvas.setAttribute("aria-busy", link.busy || !link.frame));
  }

  /** The cell under the pointer, or else in the middle. */
  get aim() {
    return this.camera.cellAt(this.#pointer ?? this.camera.middle);
  }

  disconnect() {
    this.#resizes.disconnect();
  }

  recolour() {
    this.painter.readColours();
    this.painter.paint();
  }

  toggleFollowing() {
    this.#followsOpening = false;
    this.#setFollowing(!this.#following);
    if (this.#following) this.fit();
  }

  /** Show the whole board, or the whole pattern if there is no board that it would show up on. */
  fit() {
    // A notebook may mount the editor before giving it a size. And a stroke must not be moved.
    this.#needsFit = !this.#link.frame || this.camera.width <= 1 || this.#link.held;
    if (this.#needsFit) return;
    const { board, bounds } = this.#link.frame;
    const sides = [board.width, board.height];
    const isBoard = sides.every((side) => side && (side <= LARGEST_FITTED_BOARD || !bounds));
    this.camera.fit(isBoard ? board : (bounds ?? ORIGIN), { isBoard });
  }

  /** Do any fitting that had to wait. */
  catchUp() {
    if (this.#needsFit) this.fit();
  }

  /** On a phone, the canvas and the counters may have been scrolled away. */
  bringIntoView() {
    this.#dom.all("header")[0].scrollIntoView({ block: "nearest" });
    this.canvas.scrollIntoView({ block: "nearest" });
  }

  /** Fit, if the pattern would otherwise be out of view or a speck. */
  reveal() {
    const { bounds, pixels } = this.#link.frame;
    const isSpeck = !pixels || (pixels.width < SPECK && pixels.height < SPECK);
    if ((bounds && !pixels) || (this.camera.shift && isSpeck)) this.fit();
    else if (this.#following && bounds && !this.camera.shows(bounds)) this.fit();
  }

  pan(dx, dy) {
    this.#setFollowing(false);
    this.camera.pan(dx, dy);
  }

  zoom(levels, point) {
    this.#setFollowing(false);
    this.camera.zoom(levels, point);
  }

  /** Say where the pointer is, or null, so that the cell under it can be named. */
  point(point) {
    this.#pointer = point;
    this.#describePlace();
  }

  /** A cell's state, or 0 if it is not on screen by itself. */
  stateAt(cell) {
    const { pixels, shift, payload } = this.#link.frame ?? {};
    if (!pixels || shift || !contains(pixels, cell)) return 0;
    const dot = payload[Number((cell.y - pixels.y) * pixels.width + cell.x - pixels.x)];
    return this.painter.states ? dot : Math.sign(dot);
  }

  refresh() {
    const { camera } = this;
    this.painter.cursor = this.showsCursor && !camera.shift ? camera.cellAt(camera.middle) : null;
    this.painter.paint();
    this.#describePlace();
    if (this.#link.frame && this.#viewKey() !== this.#requested) this.#link.look();
  }

  #viewKey() {
    return `${this.camera.visibleDots()} ${this.camera.shift}`;
  }

  #view() {
    this.#requested = this.#viewKey();
    return { pixels: this.camera.visibleDots(), shift: this.camera.shift };
  }

  #setFollowing(on) {
    this.#following = on;
    this.#dom.byId("follow").setAttribute("aria-pressed", on);
  }

  #measure() {
    this.painter.readColours();
    this.camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
    if (this.#needsFit) this.fit();
    else if (this.#following) this.reveal();
  }

  #take(frame, before) {
    const { board, bounds, pixels } = frame;
    if (this.#followsOpening && before && frame.epoch !== before.epoch) this.#setFollowing(false);
    this.painter.take(frame);
    const newBoard = board.width !== before?.board.width || board.height !== before?.board.height;
    const moved = this.#following && frame.generation !== before?.generation;
    const escaped = moved && bounds && !this.camera.shows(bounds);
    if (newBoard || escaped || frame.loads > before.loads) this.fit();
    else if (BigInt(frame.generation) < BigInt(before.generation)) this.reveal();
    this.refresh();
    const lost = bounds && !pixels && this.#viewKey() === this.#requested;
    this.#dom.setText("hint", lost ? "The pattern is out of view. Fit or Follow finds it." : "");
  }

  #describePlace() {
    const { camera, aim } = this;
    const scale = camera.shift
      ? `1 px = ${camera.shift > 10 ? `2^${camera.shift}` : 2 ** camera.shift} cells`
      : `1 cell = ${camera.dotSize} px`;
    const box = this.painter.floating?.box ?? this.painter.selection;
    const state = this.painter.states && this.stateAt(aim);
    const parts = [
      scale,
      `x ${brief(aim.x)}, y ${brief(aim.y)}`,
      box && `${brief(box.width)}\u00d7${brief(box.height)}`,
      state && [`state ${state}`, this.painter.stateNames[state]].filter(Boolean).join(", "),
      this.#link.frame?.liveBackground && "background alive",
    ];
    this.#dom.setText("place", parts.filter(Boolean).join(" \u00b7 "));
  }
}

// Drawing and erasing. A stroke is shown as it is made, and sent whole, as one edit.

import { report } from "./notices.js";

/** The cells of a straight line, without its first. */
function* line(from, to) {
  const [dx, dy] = [Number(to.x - from.x), Number(to.y - from.y)];
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  for (let along = 1; along <= length; along++) {
    const offset = (distance) => BigInt(Math.round((distance * along) / length));
    yield { x: from.x + offset(dx), y: from.y + offset(dy) };
  }
}

export class Pen {
  #connection;
  #viewer;
  #runner;
  #stroke = null;

  constructor(connection, viewer, runner) {
    this.#connection = connection;
    this.#viewer = viewer;
    this.#runner = runner;
  }

  get isDown() {
    return this.#stroke !== null;
  }

  /** A stroke that starts on a live cell erases, as does any stroke of the eraser. */
  down(cell, isEraser = false) {
    const erasing = isEraser || this.#viewer.isAlive(cell);
    this.#stroke = { cells: [], last: cell, erasing, isEraser };
    this.#viewer.painter.stroke = this.#stroke;
    this.#runner.held = true;
    this.#add([cell]);
  }

  moveTo(cell) {
    this.#add(line(this.#stroke.last, cell));
    this.#stroke.last = cell;
  }

  async up() {
    const stroke = this.#lift();
    if (stroke.cells.length) {
      const cells = stroke.cells.flatMap(({ x, y }) => [String(x), String(y)]);
      report(await this.#connection.ask("draw", { cells, erase: stroke.isEraser }));
    }
    this.#hide(stroke);
  }

  cancel() {
    if (this.isDown) this.#hide(this.#lift());
  }

  #add(cells) {
    const board = this.#viewer.frame?.board;
    const within = (place, start, length) => !length || (place >= start && place < start + length);
    for (const cell of board ? cells : []) {
      if (this.#stroke.cells.length >= this.#connection.limits.strokeCells) break;
      if (within(cell.x, board.x, board.width) && within(cell.y, board.y, board.height)) {
        this.#stroke.cells.push(cell);
      }
    }
    this.#viewer.refresh();
  }

  #lift() {
    const stroke = this.#stroke;
    this.#stroke = null;
    this.#runner.held = false;
    return stroke;
  }

  #hide(stroke) {
    if (this.#viewer.painter.stroke === stroke) this.#viewer.painter.stroke = null;
    this.#viewer.refresh();
  }
}

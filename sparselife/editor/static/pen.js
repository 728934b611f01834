// Drawing and erasing. A stroke is shown as it is made, and sent whole, as one edit.

const DEAD = 0;

/** The cells of a straight line, without its first. */
function* line(from, to) {
  const [dx, dy] = [Number(to.x - from.x), Number(to.y - from.y)];
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  for (let along = 1; along <= length; along++) {
    const offset = (distance) => BigInt(Math.round((distance * along) / length));
    yield { x: from.x + offset(dx), y: from.y + offset(dy) };
  }
}

/** A gesture, as tools.js describes. One that starts on a cell in the chosen state erases. */
export function beginStroke(editor, first, isEraser) {
  const { link, picker, viewer } = editor;
  const erases = isEraser || viewer.stateAt(first) === picker.state;
  const stroke = { cells: [], state: erases ? DEAD : picker.state };
  let last = first;

  function add(cells) {
    const { board } = link.frame;
    const within = (place, start, length) => !length || (place >= start && place < start + length);
    for (const cell of cells) {
      if (stroke.cells.length >= editor.limits.strokeCells) break;
      if (within(cell.x, board.x, board.width) && within(cell.y, board.y, board.height)) {
        stroke.cells.push(cell);
      }
    }
    viewer.refresh();
  }

  function hide() {
    if (viewer.painter.stroke === stroke) viewer.painter.stroke = null;
    viewer.refresh();
  }

  viewer.painter.stroke = stroke;
  add([first]);
  return {
    moveTo(cell) {
      add(line(last, cell));
      last = cell;
    },
    async end() {
      const cells = stroke.cells.flatMap(({ x, y }) => [x, y]);
      await editor.command("draw", { cells, state: stroke.state });
      hide();
    },
    cancel: hide,
  };
}

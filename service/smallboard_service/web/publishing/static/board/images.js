// The turns and reflections that lay a board on a table's, which may be the other way up.

/** For each, the table's cell for every cell of the board. */
export function turnsOnto(table, { width, height }) {
  const turns = [];
  for (const isTransposed of [false, true]) {
    if ((isTransposed ? height : width) !== table.width) continue;
    for (const flips of [0, 1, 2, 3]) {
      const image = (_, cell) => {
        const [column, row] = [cell % width, Math.floor(cell / width)];
        const x = flips & 1 ? width - 1 - column : column;
        const y = flips & 2 ? height - 1 - row : row;
        return isTransposed ? x * height + y : y * width + x;
      };
      turns.push(Array.from({ length: width * height }, image));
    }
  }
  return turns;
}

/** The image that tables hold: its `mover` and `other` as BigInt sets of cells, and its `turn`. */
export function leastImage(position, turns) {
  let least;
  for (const turn of turns) {
    let [mover, other] = [0n, 0n];
    position.cells.forEach((side, cell) => {
      if (side === position.mover) mover |= 1n << BigInt(turn[cell]);
      else if (side) other |= 1n << BigInt(turn[cell]);
    });
    const isLess = !least || mover < least.mover || (mover === least.mover && other < least.other);
    if (isLess) least = { mover, other, turn };
  }
  return least;
}

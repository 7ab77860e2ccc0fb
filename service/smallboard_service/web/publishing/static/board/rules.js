// The rules of both games, as docs/reference/rules.md gives them.
//
// A position is `{game, drops, slide, width, height, cells, mover, passes}`. Black is 1 and White
// -1, and `cells` has the one or the other, or 0, at `row * width + column`. A move is its notation.

export const PASS = "pass";

const COLUMNS = "abcdefghi";
const ORTHOGONAL = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const ALL_DIRECTIONS = [...ORTHOGONAL, [1, 1], [1, -1], [-1, 1], [-1, -1]];

export function nameOf({ width }, cell) {
  return COLUMNS[cell % width] + (Math.floor(cell / width) + 1);
}

/** The move with these cells: a placement, and the start and end of any slide. */
export function moveOf(board, cells) {
  const [place, start, end] = cells.map((cell) => nameOf(board, cell));
  return start ? `${place},${start}-${end}` : (place ?? PASS);
}

export function cellsOf({ width }, move) {
  const names = move === PASS ? [] : move.split(/[,-]/);
  return names.map((name) => (name[1] - 1) * width + COLUMNS.indexOf(name[0]));
}

export function stonesOf({ cells }, side) {
  return [...cells.keys()].filter((cell) => cells[cell] === side);
}

/** The legal moves; none once the game is over. */
export function movesOf(position) {
  if (isOver(position)) return [];
  if (position.game === "ganymede") return [...ganymedeMoves(position), PASS];
  const places = wongPlaces(position, position.mover);
  return places.length ? places.map((cell) => nameOf(position, cell)) : [PASS];
}

/** The position that a legal move leads to. */
export function after(position, move) {
  const [place, start, end] = cellsOf(position, move);
  const cells = [...position.cells];
  if (start !== undefined) [cells[start], cells[end]] = [0, position.mover];
  if (place !== undefined) cells[place] = position.mover;
  const passes = move === PASS && position.game === "ganymede" ? position.passes + 1 : 0;
  return { ...position, cells, mover: -position.mover, passes };
}

export function isOver(position) {
  if (position.game === "ganymede") return position.passes === 2;
  return [1, -1].every((side) => !wongPlaces(position, side).length);
}

/** The cells that would each give `side` a point, were the game to end now. */
export function pointsOf(position, side) {
  if (position.game === "wong") return stonesOf(position, side);
  const unseen = new Set(stonesOf(position, side));
  let largest = [];
  for (const first of unseen) {
    unseen.delete(first);
    const group = [first];
    for (const cell of group) {
      group.push(...neighbours(position, cell, ORTHOGONAL).filter((next) => unseen.delete(next)));
    }
    if (group.length > largest.length) largest = group;
  }
  return largest;
}

/** The mover's points less the other side's, were the game to end now. */
export function leadOf(position) {
  return pointsOf(position, position.mover).length - pointsOf(position, -position.mover).length;
}

/** Why the rules refuse a position, if they do. */
export function objectionTo(position) {
  const { game, drops, cells, mover, passes } = position;
  const [black, white] = [1, -1].map((side) => stonesOf(position, side));
  if (game === "ganymede") {
    const isTouching = black.some((cell) => touches(position, cell, -1));
    return isTouching ? "opposite colours may not touch orthogonally" : undefined;
  }
  const most = Math.floor(cells.length / 2);
  if (drops < 1 || drops > most) return `drops is from 1 to ${most} on this board`;
  if (passes) return "a position of Wong’s Game takes no “pass” suffix";
  const isInTurn = !isPlacing(position) || black.length - white.length === (mover > 0 ? 0 : 1);
  return isInTurn ? undefined : `the sides alternate, Black first, until each has ${drops} stones`;
}

function isPlacing(position) {
  return [1, -1].some((side) => stonesOf(position, side).length < position.drops);
}

function wongPlaces(position, side) {
  const empty = stonesOf(position, 0);
  const isOwn = (cell) => position.cells[cell] === side;
  const canGrow = (cell) => neighbours(position, cell, ALL_DIRECTIONS).filter(isOwn).length >= 2;
  return isPlacing(position) ? empty : empty.filter(canGrow);
}

function ganymedeMoves(position) {
  const { cells, mover, slide } = position;
  const disks = stonesOf(position, mover);
  const open = new Set(stonesOf(position, 0).filter((cell) => !touches(position, cell, -mover)));
  return [...open].flatMap((place) => {
    const slides = [];
    for (const start of disks) {
      for (const direction of ALL_DIRECTIONS) {
        let end = step(position, start, direction);
        for (; cells[end] === 0 && end !== place; end = step(position, end, direction)) {
          if (open.has(end)) slides.push(moveOf(position, [place, start, end]));
        }
      }
    }
    const maySkip =
      !disks.length || slide === "optional" || (slide === "if-able" && !slides.length);
    return maySkip ? [nameOf(position, place), ...slides] : slides;
  });
}

function touches(position, cell, side) {
  return neighbours(position, cell, ORTHOGONAL).some((next) => position.cells[next] === side);
}

function neighbours(position, cell, directions) {
  return directions.map((each) => step(position, cell, each)).filter((next) => next !== undefined);
}

/** The next cell in a direction, unless that is off the board. */
function step({ width, height }, cell, [right, up]) {
  const [column, row] = [(cell % width) + right, Math.floor(cell / width) + up];
  const isOn = column >= 0 && column < width && row >= 0 && row < height;
  return isOn ? row * width + column : undefined;
}

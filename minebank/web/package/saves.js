// Checking a saved game, as far as that can be done without playing it.

/** @import { SavedGame } from "./index.js" */
import { layoutOf } from "./boards.js";
import { refuse, shown } from "./errors.js";

export const [KIND, FORMAT] = /** @type {const} */ (["minebank game", 1]);
const ACTIONS = ["reveal", "flag", "chord"];
const KEYS = ["kind", "format", "rules", "logic", "board", "moves", "given_up", "hints", "undos"];
const MOST_MOVES = 100_000;

/** @param {number} count */
export function checkMoveCount(count) {
  const [has, most] = [count, MOST_MOVES].map((each) => each.toLocaleString("en"));
  if (count > MOST_MOVES) refuse(`this game has ${has} moves, past the limit of ${most}`);
}

/** Return the latest of a sound save's times. @param {any} saved */
export function checkSave(saved) {
  if (saved?.kind !== KIND) refuse(`a saved game is an object with "kind": "${KIND}", not ${shown(saved)}`);
  if (saved.format !== FORMAT) {
    refuse(`this saved game has format ${shown(saved.format)}, but this release reads format ${FORMAT}`);
  }
  for (const key of Object.keys(saved)) {
    if (!KEYS.includes(key)) refuse(`a saved game has no key ${shown(key)}, only ${KEYS.join(", ")}`);
  }
  const { board, moves, given_up: givenUp = null, hints = null, undos = 0 } = saved;
  if (!Number.isSafeInteger(undos) || undos < 0) refuse(`a saved game's undos are a whole number from 0, not ${shown(undos)}`);
  if (!Array.isArray(board?.mines)) {
    refuse(`a saved game's board has a width, height, start and list of mines, not ${shown(board)}`);
  }
  const { grid, layout } = layoutOf(board);
  if (!Array.isArray(moves)) refuse(`a saved game's moves are a list, not ${shown(moves)}`);
  checkMoveCount(moves.length);
  let latest = 0;
  for (const [made, move] of moves.entries()) {
    const what = `move ${made + 1}`;
    if (!Array.isArray(move) || ![3, 4].includes(move.length)) {
      refuse(`${what} is ${shown(move)}, but a move is like ["reveal", 4, 2, 1400]`);
    }
    if (!ACTIONS.includes(move[0])) {
      refuse(`${what}: unknown action ${shown(move[0])}; choose from ${ACTIONS.join(", ")}`);
    }
    grid.check(`${what}: the square`, move.slice(1, 3));
    if (move.length > 3) latest = checkTime(what, move[3], latest);
  }
  const at = (/** @type {unknown} */ square) => grid.check("hints: the square", square);
  if (hints !== null && !areSound(hints, moves.length, layout, at)) {
    refuse("this saved game's hints are damaged; remove that key to go on without");
  }
  return givenUp === null ? latest : checkTime("given_up", givenUp, latest);
}

/** @param {string} what @param {unknown} when @param {number} latest */
function checkTime(what, when, latest) {
  if (typeof when === "number" && when >= latest && when < 2 ** 53) return when;
  return refuse(`${what}: its time is ${shown(when)}, but must be milliseconds from ${Math.round(latest)} on`);
}

/** @param {NonNullable<SavedGame["hints"]>} hints @param {number} moveCount
 * @param {Uint8Array} layout @param {(square: unknown) => number} at */
function areSound({ near, proved, thumb_down: thumbDown, mark, taken }, moveCount, layout, at) {
  if (!Array.isArray(proved) || !(mark === null || (Array.isArray(mark) && mark.length === 4))) return false;
  const [after, x, y, direct] = mark ?? [0, 0, 0, false];
  [near, [x, y]].forEach(at);
  const inGame = Number.isInteger(after) && after >= 0 && after <= moveCount;
  const switches = [thumbDown, taken, direct].every((each) => typeof each === "boolean");
  return inGame && switches && proved.every((square) => layout[at(square)]);
}

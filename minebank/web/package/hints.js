// Asking the module for a hint, and filling in the squares that it rests on.

import { around, squareAt } from "./boards.js";
import { explain } from "./sentences.js";
import { PATTERNS, TECHNIQUES } from "./tables.js";

// In a position, beside the numbers. A flag proves nothing.
export const [HIDDEN, FLAGGED, PROVED] = [-1, -2, -3];

/** Return a whole hint, or null. The position's mines that it proves on the way become PROVED.
 * @param {import("./engine.js").Engine} engine @param {Int8Array} position
 * @param {{width: number, height: number, mines: number, hardest: number, near: number,
 *   direct: boolean, words: import("./index.js").Words}} asked
 * @returns {import("./index.js").Hint | null} */
export function findHint(engine, position, asked) {
  const { width, height, mines } = asked;
  engine.buffer.set(position);
  const near = squareAt(asked.near, width);
  const found = engine.call("hint", width, height, mines, asked.hardest, ...near, +asked.direct);
  position.set(engine.buffer.subarray(0, position.length));
  if (!found) return null;
  const [at, mine, number, count] = engine.results;
  const clues = [...engine.results.slice(4, 4 + count).sort()];
  const squares = (/** @type {Iterable<number>} */ some) =>
    [...new Set(some)].sort((a, b) => a - b).map((each) => squareAt(each, width));
  const known = clues.map((clue) => around(clue, asked).filter((n) => position[n] === PROVED));
  const undecided = clues.map((clue) =>
    around(clue, asked).filter((n) => position[n] === HIDDEN || position[n] === FLAGGED),
  );
  const all = undecided.flat();
  const shared = new Set(all.filter((each, place) => all.indexOf(each) !== place));
  const pattern = PATTERNS[number];
  /** @type {import("./index.js").Hint} */
  const hint = {
    square: squareAt(at, width),
    technique: /** @type {any} */ (TECHNIQUES[pattern.technique]),
    pattern: /** @type {any} */ (pattern.name),
    tier: pattern.tier,
    clues: squares(clues),
    shared: squares(shared),
    own: undecided.map((each) => squares(each.filter((n) => !shared.has(n)))),
    knownMines: squares(known.flat()),
    mine: mine > 0,
    reason: null,
  };
  const numbers = clues.map((clue) => position[clue]);
  const needs = numbers.map((shows, clue) => shows - known[clue].length);
  const minesLeft = mines - position.filter((shows) => shows === PROVED).length;
  return { ...hint, reason: explain({ ...hint, numbers, needs, minesLeft }, asked.words) };
}

// Asking the module for a hint.

/** @import { Engine } from "./engine.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Hint, Words } from "./index.js" */
/** @import { Step } from "./sentences.js" */
import { squareAt } from "./grid.js";
import { explain } from "./sentences.js";
import { PATTERNS, STEP_KINDS, TECHNIQUES } from "./tables.js";

export { WORDS } from "./sentences.js";

// In a position, beside the numbers. A flag proves nothing.
export const [HIDDEN, FLAGGED, PROVED] = [-1, -2, -3];

/** Return a whole hint, or null. The position's mines that it proves on the way become PROVED.
 * @param {Engine} engine @param {Int8Array} position
 * @param {{grid: Grid, mines: number, hardest: number, near: number,
 *   direct: boolean, words: Words}} asked
 * @returns {Hint | null} */
export function findHint(engine, position, asked) {
  const { grid, mines } = asked;
  const { width, height } = grid;
  engine.use(grid);
  engine.buffer.set(position);
  const near = squareAt(asked.near, width);
  const found = engine.call("hint", width, height, mines, asked.hardest, ...near, +asked.direct);
  position.set(engine.buffer.subarray(0, position.length));
  if (!found) return null;
  const [at, mine, number, count] = engine.results;
  const clues = [...engine.results.slice(4, 4 + count).sort()];
  const squares = (/** @type {Iterable<number>} */ some) =>
    [...new Set(some)].sort((a, b) => a - b).map((each) => squareAt(each, width));
  const known = clues.map((clue) => grid.around(clue).filter((n) => position[n] === PROVED));
  const undecided = clues.map((clue) =>
    grid.around(clue).filter((n) => position[n] === HIDDEN || position[n] === FLAGGED),
  );
  const all = undecided.flat();
  const shared = new Set(all.filter((each, place) => all.indexOf(each) !== place));
  const pattern = PATTERNS[number];
  const steps = readSteps(engine.results, 4 + count, width);
  const proved = pattern.name === "count" ? [...position.keys()].filter((n) => position[n] === PROVED) : null;
  /** @type {Hint} */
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
    proof: [],
    foundMines: squares(proved ?? []),
    minesToFind: proved && mines - proved.length,
  };
  const numbers = clues.map((clue) => position[clue]);
  const needs = numbers.map((shows, clue) => shows - known[clue].length);
  const { reason, proof } = explain({ ...hint, grid, numbers, needs, steps }, asked.words);
  return { ...hint, reason, proof };
}

/** Read a proof, as docs/webassembly.md lays it out.
 * @param {Int32Array} results @param {number} at @param {number} width @returns {Step[]} */
function readSteps(results, at, width) {
  /** @template T @param {() => T} read */
  const several = (read) => Array.from({ length: results[at++] }, read);
  const bound = () => {
    const [least, most] = [results[at++], results[at++]];
    return { squares: several(() => squareAt(results[at++], width)), least, most };
  };
  return several(() => {
    const [kind, depth, clue] = [/** @type {any} */ (STEP_KINDS[results[at++]]), results[at++], results[at++]];
    return { kind, depth, clue: clue < 0 ? null : squareAt(clue, width), given: several(bound), result: bound() };
  });
}

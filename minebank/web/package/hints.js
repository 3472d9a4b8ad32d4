// Asking the module for a hint, and putting it in words from a table that a game can replace.

/** @import { Engine } from "./engine.js" */
/** @import { Hint, Square, Words } from "./index.js" */
import { around, squareAt } from "./boards.js";
import { WORDS as ENGLISH, LIMITS, PATTERNS, TECHNIQUES } from "./tables.js";

// In a position, beside the numbers. A flag proves nothing.
export const [HIDDEN, FLAGGED, PROVED] = [-1, -2, -3];

/** Return a whole hint, or null. The position's mines that it proves on the way become PROVED.
 * @param {Engine} engine @param {Int8Array} position
 * @param {{width: number, height: number, mines: number, hardest: number, near: number,
 *   direct: boolean, words: Words}} asked
 * @returns {Hint | null} */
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
  };
  const numbers = clues.map((clue) => position[clue]);
  const needs = numbers.map((shows, clue) => shows - known[clue].length);
  const minesLeft = mines - position.filter((shows) => shows === PROVED).length;
  return { ...hint, reason: explain({ ...hint, numbers, needs, minesLeft }, asked.words) };
}

/** @typedef {Hint & {numbers: number[], needs: number[], minesLeft: number}} Told */

/** @type {Words} */
export const WORDS = Object.freeze({
  name: "({x},{y})",
  between: "; ",
  mine: "mine",
  mines: "mines",
  a_mine: "a mine",
  ...ENGLISH,
});

/** @param {Told} it @param {Words} words */
function explain(it, words) {
  /** @type {Record<string, unknown>} */
  const always = { mine: words.mine, mines: words.mines, a_mine: words.a_mine };
  /** @param {string} key @param {Record<string, unknown>} parts */
  const say = (key, parts = {}) =>
    words[key].replace(/\{(\w+)\}/g, (all, part) => String(parts[part] ?? always[part] ?? all));
  /** @param {string} key @param {number} count */
  const sayOf = (key, count, parts = {}) => say(count === 1 ? `${key}_one` : key, { count, ...parts });
  const name = (/** @type {Square} */ [x, y]) => say("name", { x, y });
  const has = (/** @type {Square[]} */ some) => some.some((one) => `${one}` === `${it.square}`);

  /** @param {Square[]} squares */
  function list(squares) {
    const names = squares.slice(0, LIMITS.named).map(name);
    if (squares.length > LIMITS.named) {
      names[LIMITS.named - 1] = say("more", { count: squares.length - LIMITS.named + 1 });
    }
    const last = names.pop() ?? "";
    return names.length ? say("and", { first: names.join(words.between), last }) : last;
  }

  function single() {
    const parts = { clue: name(it.clues[0]), number: it.numbers[0] };
    const hidden = [...it.own[0], ...it.knownMines].sort((a, b) => a[1] - b[1] || a[0] - b[0]);
    if (it.mine) return sayOf("no_choice", hidden.length, { hidden: list(hidden), ...parts });
    if (!it.knownMines.length) return say("zero", parts);
    return sayOf("full", it.numbers[0], { known: list(it.knownMines), ...parts });
  }

  function pair() {
    const [near, far] = has(it.own[0]) ? [0, 1] : [1, 0];
    const reduced = (/** @type {number} */ clue) => it.needs[clue] < it.numbers[clue];
    const need = (/** @type {number} */ clue) =>
      sayOf(reduced(clue) ? "amount_more" : "amount", it.needs[clue]);
    return say(it.mine ? "pair_mine" : it.own[far].length ? "pair_overlap" : "pair_inside", {
      clue: name(it.clues[near]),
      other: name(it.clues[far]),
      shared: list(it.shared),
      own: list(it.own[near]),
      need: need(near),
      other_need: need(far),
      allowed: it.needs[far],
      least: it.needs[near],
      needs: say(reduced(near) ? "still_needs" : "needs"),
    });
  }

  function count() {
    if (!it.minesLeft || !it.clues.length) return say(it.minesLeft ? "all_left" : "none_left");
    const touched = [it.shared, ...it.own].some(has);
    return say(it.mine ? "count_mine" : touched ? "count_safe" : "count_far", {
      left: sayOf("left", it.minesLeft),
      numbers: sayOf("numbers", it.clues.length),
    });
  }

  function why() {
    if (it.pattern === "1-2-1") return say("run_121");
    if (it.pattern === "1-2-2-1") return say("run_1221");
    if (it.technique === "search") return say(it.mine ? "search_mine" : "search_safe");
    return { single, pair, count }[it.technique]();
  }

  Object.assign(always, { square: name(it.square), clues: list(it.clues) });
  const verdict = it.mine ? words.a_mine : say("safe");
  return say("sentence", { pattern: say(it.pattern), why: why(), verdict });
}

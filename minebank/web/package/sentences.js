// A hint in plain words, from a table that a game can replace.

import { WORDS as ENGLISH, LIMITS } from "./tables.js";

/** @typedef {import("./index.js").Square} Square */
/** @typedef {import("./index.js").Hint & {numbers: number[], needs: number[], minesLeft: number}} Told */

/** @type {import("./index.js").Words} */
export const WORDS = Object.freeze({
  name: "({x},{y})",
  between: "; ",
  mine: "mine",
  mines: "mines",
  a_mine: "a mine",
  ...ENGLISH,
});

/** @param {Told} it @param {import("./index.js").Words} words */
export function explain(it, words) {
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

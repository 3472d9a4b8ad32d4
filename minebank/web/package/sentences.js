// A hint in words, from a table that a game can replace. It mirrors engine/player/sentences.py.

/** @import { Grid } from "./grid.js" */
/** @import { Bound, Hint, ProofStep, Square, Words } from "./index.js" */
import { WORDS as ENGLISH, LIMITS } from "./tables.js";
import { byRows } from "./tiling.js";

/** @typedef {Omit<ProofStep, "text"> & {result: Bound}} Step A break's result counts its clue's mines. */
/** @typedef {Hint & {grid: Grid, numbers: number[], needs: number[], steps: Step[]}} Told */

/** @type {Words} */
export const WORDS = Object.freeze({
  name: "({x},{y})",
  between: ", ",
  mine: "mine",
  mines: "mines",
  a_mine: "a mine",
  ...ENGLISH,
});

/** @param {unknown} a @param {unknown} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Told} it @param {Words} words @returns {Pick<Hint, "reason" | "proof">} */
export function explain(it, words) {
  /** @type {Record<string, unknown>} */
  const always = { mine: words.mine, mines: words.mines, a_mine: words.a_mine };
  /** @param {string} key @param {Record<string, unknown>} parts */
  const say = (key, parts = {}) =>
    words[key].replace(/\{(\w+)\}/g, (all, part) => String(parts[part] ?? always[part] ?? all));
  /** @param {string} key @param {number} count */
  const sayOf = (key, count, parts = {}) => say(count === 1 ? `${key}_one` : key, { count, ...parts });
  const name = (/** @type {Square} */ [x, y]) => say("name", { x, y });
  const has = (/** @type {Square[]} */ some) => some.some((one) => same(one, it.square));
  const placeOf = (/** @type {Square} */ clue) => it.clues.findIndex((one) => same(one, clue));
  const number = (/** @type {Square} */ clue) => say("number", { number: it.numbers[placeOf(clue)], clue: name(clue) });
  const verdict = (/** @type {unknown} */ mine) => (mine ? words.a_mine : say("safe"));
  const toFind = it.minesToFind ?? 0;
  // A game that has translated only the one-sentence reasons gets those, and not English.
  const keeps = (/** @type {string} */ old, /** @type {string} */ longer) =>
    words[old] !== WORDS[old] && words[longer] === WORDS[longer];

  /** @param {string[]} items */
  function join(items, key = "and") {
    if (items.length < 2) return items.join("");
    return say(key, { first: items.slice(0, -1).join(words.between), last: items.at(-1) });
  }

  /** @param {Square[]} squares */
  function list(squares, key = "and") {
    const names = squares.slice(0, LIMITS.named).map(name);
    if (squares.length > LIMITS.named) {
      names[LIMITS.named - 1] = say("more", { count: squares.length - LIMITS.named + 1 });
    }
    return join(names, key);
  }

  function single() {
    const parts = { clue: name(it.clues[0]), number: it.numbers[0] };
    const hidden = [...it.own[0], ...it.knownMines].sort(byRows);
    if (it.mine) return sayOf("no_choice", hidden.length, { hidden: list(hidden), ...parts });
    if (!it.knownMines.length) return say("zero", parts);
    return sayOf("full", it.numbers[0], { known: list(it.knownMines), ...parts });
  }

  function pair() {
    if (it.clues.length > 2) return wall();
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

  function wall() {
    const last = it.clues.length - 1;
    const [old, key] = last === 2 ? ["run_121", "wall_121"] : ["run_1221", "wall_1221"];
    if (keeps(old, key)) return say(old);
    /** @param {Square} square @param {Square} other */
    const touches = (square, other) => it.grid.neighbours(...square).some((near) => same(near, other));
    // Row by row, a wrapped edge may have cut the run in two.
    const first = it.numbers.findIndex((shows, at) => shows === 1 && it.numbers.at(at - 1) === 1);
    const clues = [...it.clues.slice(first), ...it.clues.slice(0, first)];
    if (touches(clues[last], it.square) === it.mine) clues.reverse();
    const [one, two, otherTwo, otherOne] = [clues[0], clues[1], clues[last - 1], clues[last]];
    /** @param {Square} two @param {Square} one @param {boolean} shared */
    const side = (two, one, shared) => list(it.shared.filter((s) => touches(s, two) && touches(s, one) === shared));
    const why = say(key, {
      one: number(one),
      two: number(two),
      other_one: number(otherOne),
      other_two: number(otherTwo),
      wall: side(two, two, true),
      shared: side(two, one, true),
      other_shared: side(otherTwo, otherOne, true),
      first: side(two, one, false),
    });
    return it.mine ? why : say("wall_safe", { why, second: side(otherTwo, otherOne, false), full: number(otherOne) });
  }

  const search = () => say(it.mine ? "search_mine" : "search_safe");

  function count() {
    if (!toFind) return say(it.foundMines.length && !keeps("none_left", "found_all") ? "found_all" : "none_left");
    if (!it.clues.length) return keeps("all_left", "found_rest") ? say("all_left") : say("found_rest", { found: found() });
    const touched = [it.shared, ...it.own].some(has);
    const key = it.mine ? "count_mine" : touched ? "count_safe" : "count_far";
    const why = say(key, { left: sayOf("left", toFind), numbers: sayOf("numbers", it.clues.length) });
    return keeps(key, "found") ? why : afterFound(why);
  }

  function found() {
    const { length } = it.foundMines;
    return length ? sayOf("found", length, { total: length + toFind, left: toFind }) : sayOf("left", toFind);
  }

  /** @param {string} rest */
  const afterFound = (rest) => (it.pattern === "count" ? say("found_first", { found: found(), rest: capital(rest) }) : rest);

  /** @type {number[]} the case in hand, such as 2.1 */
  const cases = [];

  /** @param {Step} step @param {number} place */
  function tell(step, place) {
    if (!place) return say("suppose", { verdict: verdict(!it.mine) });
    const before = it.steps[place - 1];
    if (step.kind === "suppose") {
      const first = step.depth > before.depth;
      cases.splice(step.depth - 1, cases.length, first ? 1 : 2);
      return say(first ? "first_case" : "second_case", { case: cases.join("."), bound: bounds([step.result]) });
    }
    const given = step.given.filter((each) => (step.clue ? !same(each, before.result) : each.least === each.most));
    const follows = step.clue && given.length < step.given.length;
    const lead = (follows ? ["next", "with_that"] : ["alone", "with"])[Math.sign(given.length)];
    const parts = { given: bounds(given), claim: step.clue ? claim(step, step.clue) : total(step) };
    return say(step.kind === "force" ? lead : `but_${lead}`, parts);
  }

  /** @param {Step} step @param {Square} at */
  function claim({ kind, given, result }, at) {
    const clue = number(at);
    if (kind !== "force") {
      const mines = result.least + it.numbers[placeOf(at)] - it.needs[placeOf(at)];
      return say(mines ? kind : "no_room", { clue, amount: sayOf("amount", mines) });
    }
    const [count, squares] = [result.squares.length, list(result.squares)];
    if (!result.most) return sayOf("filled", count, { clue, squares });
    if (result.least === count && given.every(({ least, most }) => least === most)) return sayOf("crowded", count, { clue, squares });
    return say(result.least ? "must_have" : "can_have", { clue, bound: bounds([result]) });
  }

  /** @param {Step} step */
  function total({ kind, given, result }) {
    const groups = given.map((each) => (kind === "too_many" ? each.least : each.most));
    const others = groups.reduce((rest, each) => rest - each, result.least);
    const [terms, amount] = [[...groups, others].filter(Boolean), sayOf("amount", result.least)];
    return say(others ? "total_elsewhere" : `total_${kind}`, {
      sum: terms.length > 1 ? say("sum", { terms: terms.join(" + "), amount }) : amount,
      others: sayOf("others", others),
      left: sayOf("left", toFind),
    });
  }

  /** @param {Bound[]} all */
  function bounds(all) {
    const mines = all.flatMap((each) => (each.least === each.squares.length ? each.squares : [])).sort(byRows);
    const safe = all.flatMap((each) => (each.most ? [] : each.squares)).sort(byRows);
    const told = mines.length ? [sayOf("mines_at", mines.length, { squares: list(mines) })] : [];
    if (safe.length) told.push(say("none_at", { squares: list(safe, "or") }));
    for (const { squares, least, most } of all) {
      const parts = { amount: sayOf("amount", least || most), squares: list(squares) };
      if (most && least < squares.length) told.push(say(least ? "at_least" : "at_most", parts));
    }
    return join(told);
  }

  Object.assign(always, { square: name(it.square), clues: list(it.clues) });
  const texts = it.steps.map(tell);
  const proof = it.steps.map((step, place) => ({
    ...step,
    result: step.result.squares.length ? step.result : null,
    text: capital(texts[place]),
  }));
  const parts = { pattern: say(it.pattern), verdict: verdict(it.mine) };
  if (!proof.length || keeps(it.pattern === "count" ? "count_safe" : "search_safe", "suppose")) {
    return { proof, reason: say("sentence", { ...parts, why: { single, pair, search, count }[it.technique]() }) };
  }
  const steps = [afterFound(texts[0]), ...texts.slice(1).map(capital)].join(" ");
  const end = capital(say(proof.at(-1)?.depth ? "end_of_cases" : "end", parts));
  return { proof, reason: say("proof", { ...parts, steps, end }) };
}

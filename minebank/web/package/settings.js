// From a deal's options to the numbers that the module takes, as Python's settings do it.

/** @import { Split } from "./grid-settings.js" */
/** @import { Difficulty, ProvedBoard } from "./index.js" */
import { BadInputError, choice, shown, whole } from "./errors.js";
import { gridOf } from "./grid.js";
import { gridFrom, largestBlock } from "./grid-settings.js";
import { isCopy, rangesLike } from "./like.js";
import { FILTERS, KINDS, LIMITS, LOGICS, METHODS, PATTERNS, RUNS, TECHNIQUES } from "./tables.js";

/** @typedef {ReturnType<typeof recipeOf>} Recipe */

export const SETTINGS = ["size", "grid", "wrap", "shape", "mines", "logic", ...FILTERS.map(({ name }) => name), "method", "rated"];

const ANY = -1;
const NAMES = PATTERNS.map(({ name }) => name);

/** @param {string} name @param {any} value @param {(end: any) => number} read */
function range(name, value, read) {
  const ends = (Array.isArray(value) ? value : [value, value]).map(read);
  if (ends.length !== 2 || ends[0] > ends[1]) {
    throw new BadInputError(`${name} must be one value or [low, high], not ${shown(value)}`);
  }
  return ends;
}

/** @param {string} name @param {any} value @param {number} low @param {number} high */
function real(name, value, low, high) {
  if (typeof value === "number" && low <= value && value <= high) return value;
  throw new BadInputError(`${name} must be a number from ${low} to ${high}, not ${shown(value)}`);
}

/** Return the ends of each filter that is a range of numbers, by the fact that it looks at.
 * @param {Record<string, any>} given @param {Record<string, number[]>} near what `like` asks for */
function rangesOf(given, near) {
  /** @type {Record<string, number[] | undefined>} */
  const ranges = {};
  for (const { name, fact, limits, isWhole } of FILTERS) {
    if (!limits || !fact || (given[name] === undefined && !near[name])) continue;
    const check = isWhole ? whole : real;
    const asked = given[name] === undefined ? limits : given[name];
    const [low, high] = range(name, asked, (end) => check(name, end, limits[0], limits[1]));
    const [least, most] = near[name] ?? limits;
    if (low > most || high < least) {
      throw new BadInputError(`like keeps boards with ${name} ${least}-${most}; leave out ${name}`);
    }
    ranges[fact] = [Math.max(low, least), Math.min(high, most)];
  }
  return ranges;
}

/** Return the whole steps within a range. @param {number[]} ends @param {number} inOne */
function steps([low, high], inOne) {
  const [least, most] = [Math.round(inOne * low), Math.round(inOne * high)];
  return [least + Number(least / inOne < low), most - Number(most / inOne > high)];
}

/** @param {number} value @param {number[]} [ends] */
const within = (value, ends) => !ends || (ends[0] <= value && value <= ends[1]);

/** Return the least and the most of one part of some kinds.
 * @param {number[][]} kinds @param {number} part */
const extent = (kinds, part) => [kinds[0][part], kinds[kinds.length - 1][part]];

/** Check settings. Unless `logicGiven`, the filters raise the logic as far as they must.
 * @param {Split} given @param {boolean} logicGiven
 * @param {ProvedBoard & Difficulty} [like] the board of `given.like`, proved and rated */
export function recipeOf(given, logicGiven, like) {
  const grid = gridFrom(given);
  const { width, height, cellCount } = grid;
  const mines = whole("mines", given.mines, 1, cellCount);
  const logic = Object.values(LOGICS)[choice("logic", given.logic, Object.keys(LOGICS))];
  const method = given.method ?? "auto";
  choice("method", method, METHODS);
  if (like && (gridOf(like).key !== grid.key || like.mine_count !== mines)) {
    const cure = "leave out size, grid, wrap, shape and mines";
    throw new BadInputError(`the board of like is ${gridOf(like)} with ${like.mine_count} mines; ${cure}`);
  }
  const ranges = rangesOf(given, like ? rangesLike(like) : {});
  const { bbbv = [2, LIMITS.bbbv], tier, stalls } = ranges;
  const [rating, par] = [ranges.rating, ranges.par_seconds].map((ends) => ends && steps(ends, 100));
  const opened = ranges.opened && steps(ranges.opened, 10);
  const lesson = given.teaches === undefined ? -1 : choice("pattern", given.teaches, NAMES);
  if (grid.kind !== "square" && RUNS.includes(NAMES[lesson])) {
    throw new BadInputError(`teaches ${given.teaches} is impossible on a ${grid.kind} grid: that pattern exists on the square grid alone`);
  }
  const ends = Array.isArray(given.needs) ? given.needs : [given.needs ?? "single", "count"];
  const needs = range("needs", ends, (end) => choice("technique", end, TECHNIQUES));

  // A kind is a tier and a technique that a board can have together. Only tier 1 has no stall.
  const taught = PATTERNS[lesson];
  const wanted = KINDS.filter(
    ([itsTier, technique]) =>
      within(itsTier, tier) &&
      within(technique, needs) &&
      (!stalls || (itsTier === 1 ? stalls[0] === 0 : stalls[1] > 0)) &&
      (!taught || (itsTier === taught.tier && technique >= taught.technique)),
  );
  const hardest = logicGiven || !wanted.length ? logic : Math.max(logic, wanted[0][1]);
  const kinds = wanted.filter(([, technique]) => technique <= hardest);
  if (!kinds.length || bbbv[1] < 1 || [rating, par].some((ends) => ends && Math.max(ends[0], 1) > ends[1])) {
    const { size: _, shape: _shape, ...asked } = given;
    throw new BadInputError(`no board has all of ${JSON.stringify({ ...asked, like: like?.id })}`);
  }
  const [tiers, techniques] = [extent(kinds, 0), extent(kinds, 1)];
  const counted = tiers[1] > 1 ? stalls : null;
  const toTeach = tiers[1] > 1 ? lesson : -1;
  const byTechnique = extent(KINDS.filter(([, technique]) => within(technique, techniques)), 0);
  const scores = par || opened ? [...(par ?? [0, ANY]), ...(opened ?? [0, ANY])] : [];
  const needsRater = Boolean(counted || rating || scores.length || toTeach >= 0 || `${tiers}` !== `${byTechnique}`);
  const limits = [...(needsRater ? tiers : [0, 0]), ...(counted ?? [0, ANY]), ...(rating ?? [0, ANY])];
  const numbers = [width, height, mines, ...techniques, ...bbbv, ...limits, toTeach, ...scores];
  const safe = cellCount - mines;
  // A first click reveals whole squares. This is the most that keep within `opened`, if any do.
  const tenths = (/** @type {number} */ squares) => Math.floor((2000 * squares + safe) / (2 * safe));
  const mostOpened = opened
    ? [...Array(safe + 1).keys()].reduce((most, n) => (within(tenths(n), opened) ? n : most), 0)
    : Infinity;
  const block = largestBlock(grid);
  return {
    grid,
    mines,
    method,
    needsRater,
    mostBbbv: bbbv[1],
    rated: Boolean(given.rated || like) || FILTERS.some(({ name, rated }) => rated && name in given),
    numbers,
    key: `${numbers} ${method} ${grid.key}`,
    /** Whether the mines and the filters allow every start, so that one plan serves them all. */
    suitsAnyStart: mines <= cellCount - block && block <= mostOpened,
    /** Whether `opened` allows a start that keeps so many squares clear. @param {number} clear */
    canOpen: (clear) => clear <= mostOpened,
    /** @param {ProvedBoard} board */
    leavesOut: (board) => Boolean(like && isCopy(board, like)),
    /** @param {ProvedBoard & Difficulty} board */
    allows: (board) =>
      board.mine_count === mines &&
      within(TECHNIQUES.indexOf(board.technique), techniques) &&
      Object.entries({ ...ranges, bbbv, tier: tiers }).every(([fact, ends]) =>
        within(/** @type {any} */ (board)[fact], ends),
      ) &&
      (!taught || board.lessons.some((name) => name === taught.name)),
  };
}

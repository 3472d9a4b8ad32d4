// From a deal's options to the numbers that the module takes, as Python's settings do it.

/** @import { Difficulty, ProvedBoard, Settings } from "./index.js" */
import { BadInputError, choice, shown, whole } from "./errors.js";
import { KINDS, LIMITS, LOGICS, PATTERNS, TECHNIQUES } from "./tables.js";

/** @typedef {ReturnType<typeof recipeOf>} Recipe */

const RATED = ["tier", "stalls", "rating", "teaches"];
export const SETTINGS = ["size", "mines", "logic", "bbbv", "needs", ...RATED, "method", "rated"];

const ANY = -1;
const MOST = 2 ** 31 - 1;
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
function wholeRange(name, value, low, high) {
  return value === undefined ? null : range(name, value, (end) => whole(name, end, low, high));
}

/** Return the whole hundredths within a range of ratings. @param {any} value */
function hundredths(value) {
  const [low, high] = range("rating", value, (end) => {
    if (typeof end === "number" && end >= 0 && end <= 1e6) return end;
    throw new BadInputError(`rating must be [low, high], from 0 up, not ${shown(value)}`);
  });
  const [least, most] = [Math.round(100 * low), Math.round(100 * high)];
  return [least + Number(least / 100 < low), most - Number(most / 100 > high)];
}

/** @param {number} value @param {number[] | null} ends */
const within = (value, ends) => !ends || (ends[0] <= value && value <= ends[1]);

/** Return the least and the most of one part of some kinds.
 * @param {number[][]} kinds @param {number} part */
const extent = (kinds, part) => [kinds[0][part], kinds[kinds.length - 1][part]];

/** Check settings. Unless `logicGiven`, the filters raise the logic as far as they must.
 * @param {Settings} given @param {boolean} logicGiven */
export function recipeOf(given, logicGiven) {
  if (!Array.isArray(given.size) || given.size.length !== 2) {
    throw new BadInputError(`size must be [width, height], not ${shown(given.size)}`);
  }
  const [least, most] = LIMITS.sides;
  const [width, height] = given.size.map((side) => whole("a side", side, least, most));
  const mines = whole("mines", given.mines, 1, width * height - 4);
  const logic = Object.values(LOGICS)[choice("logic", given.logic, Object.keys(LOGICS))];
  const method = given.method ?? "auto";
  choice("method", method, ["auto", "uniform", "walk"]);
  const bbbv = wholeRange("bbbv", given.bbbv, 0, LIMITS.bbbv) ?? [2, LIMITS.bbbv];
  const tier = wholeRange("tier", given.tier, 1, 5);
  const stalls = wholeRange("stalls", given.stalls, 0, MOST);
  const rating = given.rating === undefined ? null : hundredths(given.rating);
  const lesson = given.teaches === undefined ? -1 : choice("pattern", given.teaches, NAMES);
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
  if (!kinds.length || bbbv[1] < 1 || (rating && rating[0] > rating[1])) {
    const { size: _, ...asked } = given;
    throw new BadInputError(`no board has all of ${JSON.stringify(asked)}`);
  }
  const [tiers, techniques] = [extent(kinds, 0), extent(kinds, 1)];
  const counted = tiers[1] > 1 ? stalls : null;
  const toTeach = tiers[1] > 1 ? lesson : -1;
  const byTechnique = extent(KINDS.filter(([, technique]) => within(technique, techniques)), 0);
  const needsRater = Boolean(counted || rating || toTeach >= 0 || `${tiers}` !== `${byTechnique}`);
  const limits = [...(needsRater ? tiers : [0, 0]), ...(counted ?? [0, ANY]), ...(rating ?? [0, ANY])];
  const numbers = [width, height, mines, ...techniques, ...bbbv, ...limits, toTeach];
  return {
    width,
    height,
    mines,
    method,
    needsRater,
    mostBbbv: bbbv[1],
    rated: Boolean(given.rated) || RATED.some((name) => name in given),
    numbers,
    key: `${numbers} ${method}`,
    /** @param {ProvedBoard & Difficulty} board */
    allows: (board) =>
      board.mine_count === mines &&
      within(TECHNIQUES.indexOf(board.technique), techniques) &&
      within(board.bbbv, bbbv) &&
      within(board.tier, tiers) &&
      within(board.stalls, stalls) &&
      within(Math.round(100 * board.rating), rating) &&
      (!taught || board.lessons.some((name) => name === taught.name)),
  };
}

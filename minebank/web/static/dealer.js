// Where a game's board comes from, if not from a pack: a deal for the click, or a shared ID.

/** @import { Board, Logic, Minebank } from "../minebank/index.js" */
/** @import { Layout } from "./board-id.js" */
/** @import { Settings, Square } from "./types.js" */
import { gridOf, squareAt } from "../minebank/grid.js";
import { JobFailedError, loadPack } from "../minebank/index.js";
import { TECHNIQUES } from "../minebank/tables.js";
import { parseId } from "./board-id.js";
import { addressOf, ready, refreshWorker } from "./site.js";

/** @typedef {{board: Board, logic: Logic, bbbv: number | null, source: "fresh" | "bank" | "shared", needsGuess: boolean}} Hand */

const NO_NUMBER = 13; // of a mine or a gap, and above every number

/** Deal for a click. With no backup board that fits, it goes on past the wait.
 * @param {import("./site.js").SiteLevel} level @param {Settings} settings @param {Square} start
 * @param {AbortSignal} signal @returns {Promise<Hand>} */
export async function dealFor(level, settings, start, signal) {
  const { site, minebank } = await ready;
  await refreshWorker(site);
  const logic = /** @type {Logic} */ (level.logic ?? settings.logic);
  // Naming a level's own logic again would set its plan aside.
  const options = { settings: level.settings, logic: level.logic ? undefined : logic };
  const fresh = (/** @type {number} */ maxWait) => minebank.dealInWorker(start, { ...options, maxWait, signal });
  const [width, height] = minebank.levels.expert.size ?? [];
  const backed = !level.grid && level.width === width && level.height === height;
  const board = await fresh(backed ? settings.max_wait : Infinity).catch(async (error) => {
    if (!backed || !(error instanceof JobFailedError)) throw error;
    try {
      return minebank.deal(start, { ...options, maxWait: 0, bank: await loadPack(addressOf(site.backup)) });
    } catch {
      return fresh(Infinity);
    }
  });
  return { board, logic, bbbv: board.bbbv, source: board.fresh ? "fresh" : "bank", needsGuess: false };
}

/** Prove a board that was made elsewhere. @param {Minebank} minebank @param {Board & Layout} board @returns {Hand} */
export function handOf(minebank, board) {
  const proved = gradeOrNull(minebank, board);
  const logic = (proved?.technique ?? "count") === "count" ? "count" : "both";
  return { board, logic, bbbv: (proved ?? survey(board)).bbbv, source: "shared", needsGuess: !proved };
}

/** @param {Minebank} minebank @param {string} id */
export function sharedHand(minebank, id) {
  const { start, ...layout } = parseId(id);
  return handOf(minebank, { ...layout, start: start ?? startFor(minebank, layout) });
}

/** A board that is too hard to prove counts as needing a guess. @param {Minebank} minebank @param {Board} board */
function gradeOrNull(minebank, board) {
  try {
    return minebank.grade(board);
  } catch (error) {
    if (error instanceof JobFailedError) return null;
    throw error;
  }
}

/** Return the first of the openings that need the weakest technique. If each needs a guess, return
 * the first square that shows the lowest number.
 * @param {Minebank} minebank @param {Layout} layout @returns {Square} */
function startFor(minebank, layout) {
  const { numbers, openings } = survey(layout);
  const lowest = numbers.reduce((one, other) => Math.min(one, other));
  if (lowest === NO_NUMBER) throw new Error("every square is a mine, so there is nothing to play");
  let [easiest, weakest] = [numbers.indexOf(lowest), TECHNIQUES.length];
  for (const at of openings) {
    const proved = gradeOrNull(minebank, { ...layout, start: squareAt(at, layout.width) });
    const needs = proved ? TECHNIQUES.indexOf(proved.technique) : TECHNIQUES.length;
    if (needs < weakest) [easiest, weakest] = [at, needs];
    if (!weakest) break;
  }
  return squareAt(easiest, layout.width);
}

/** Return a layout's numbers, the first zero of each opening, and its 3BV. @param {Layout} layout */
function survey(layout) {
  const [{ width, height, mines }, grid] = [layout, gridOf(layout)];
  const numbers = new Uint8Array(width * height);
  for (const mine of mines) for (const near of grid.around(grid.check("the mine", mine))) numbers[near]++;
  for (const [x, y] of [...mines, ...(grid.json?.gaps ?? [])]) numbers[y * width + x] = NO_NUMBER;
  const [opened, openings] = [new Set(), /** @type {number[]} */ ([])];
  for (const [first, number] of numbers.entries()) {
    if (number || opened.has(first)) continue;
    openings.push(first);
    const opening = new Set([first]); // the loop also reaches what it adds
    for (const at of opening) {
      opened.add(at);
      if (!numbers[at]) for (const near of grid.around(at)) opening.add(near);
    }
  }
  return { numbers, openings, bbbv: openings.length + grid.cellCount - mines.length - opened.size };
}

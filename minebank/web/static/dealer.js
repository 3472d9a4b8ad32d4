// Where a game's board comes from, if not from a pack: a deal for the click, or a shared ID.

/** @import { Board, Logic, Minebank } from "../minebank/index.js" */
/** @import { Settings, Square } from "./types.js" */
import { JobFailedError, loadPack } from "../minebank/index.js";
import { parseId } from "./board-id.js";
import { addressOf, ready } from "./site.js";

/** @typedef {{board: Board, logic: Logic, bbbv: number | null, source: "fresh" | "bank" | "shared", needsGuess: boolean}} Hand */

/** Deal for a click. With no backup board that fits, it goes on past the wait.
 * @param {import("./site.js").SiteLevel} level @param {Settings} settings @param {Square} start
 * @param {AbortSignal} signal @returns {Promise<Hand>} */
export async function dealFor(level, settings, start, signal) {
  const { site, minebank } = await ready;
  const logic = /** @type {Logic} */ (level.logic ?? settings.logic);
  // Naming a level's own logic again would set its plan aside.
  const options = { settings: level.settings, logic: level.logic ? undefined : logic };
  const fresh = (/** @type {number} */ maxWait) => minebank.dealInWorker(start, { ...options, maxWait, signal });
  const [width, height] = minebank.levels.expert.size ?? [];
  const backed = level.width === width && level.height === height;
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

/** Prove a board that was made elsewhere. @param {Minebank} minebank @param {Board} board @returns {Hand} */
export function handOf(minebank, board) {
  const proved = gradeOrNull(minebank, board);
  const logic = (proved?.technique ?? "count") === "count" ? "count" : "both";
  return { board, logic, bbbv: proved?.bbbv ?? null, source: "shared", needsGuess: !proved };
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

/** Return a zero from which no guess is needed, or else a square that shows the lowest number.
 * @param {Minebank} minebank @param {import("./board-id.js").Layout} layout @returns {Square} */
function startFor(minebank, layout) {
  const { width, height } = layout;
  const mines = new Set(layout.mines.map(String));
  const near = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy]));
  const number = (/** @type {Square} */ [x, y]) => near.filter(([dx, dy]) => mines.has(`${x + dx},${y + dy}`)).length;
  const all = Array.from({ length: width * height }, (_, at) => /** @type {Square} */ ([at % width, Math.floor(at / width)]));
  const safe = all.filter((square) => !mines.has(String(square))).sort((a, b) => number(a) - number(b));
  if (!safe.length) throw new Error("every square is a mine, so there is nothing to play");
  for (let zeros = safe.filter((square) => !number(square)); zeros.length; ) {
    const board = { ...layout, start: zeros[0] };
    if (gradeOrNull(minebank, board)) return board.start;
    const { rows } = new minebank.Game(board);
    zeros = zeros.filter(([x, y]) => rows[y][x] === "#");
  }
  return safe[0];
}

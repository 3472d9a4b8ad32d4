// What a pack's first levels tell a newcomer. It sees only what the player sees.

/** @import { Square, View } from "./types.js" */
import { cellsOf, countedIn, neighboursIn, numberOf } from "./cells.js";
import { button } from "./dom.js";

const FIRST_LEVELS = 3;

/** @param {View} view */
const goalOf = (view) => `Reveal every square that has no mine. ${view.grid ? countedIn(view) : "A number counts the mines in the 8 squares around it."}`;

/** @param {View} view */
const isEarly = ({ pack }) => pack !== null && !pack.date && pack.level <= FIRST_LEVELS;

/** How this player reveals and flags. */
export const verbs = () => (matchMedia("(pointer: coarse)").matches ? ["tap", "press and hold"] : ["click", "right-click"]);

/** @param {View} view */
const flagLimit = ({ settings }) => (settings.rules === "classic" ? "" : " Using up all the flags with one wrong loses.");

/** Return what a newcomer can do about a loss, on one of the first levels. @param {View} view */
export function afterLoss(view) {
  if (!isEarly(view)) return "";
  const [tap, hold] = verbs();
  return ` Press Undo to go on.${view.ended_by === "reveal" ? ` A ${tap} reveals; to flag, ${hold}.` : ""}`;
}

/** Whether revealing a square would be a wild click, on a level that forgives one. @param {View} view @param {Square} square */
export function holdsBack(view, square) {
  const { rows } = view;
  const isWild = rows[square[1]][square[0]] === "#" && neighboursIn(view)(square).every(([x, y]) => "#F".includes(rows[y][x]));
  return isEarly(view) && Boolean(view.wild_clicks_lose) && isWild;
}

export const HELD_BACK = `That square touches nothing revealed, so it stays shut. Work outwards from the numbers. After level ${FIRST_LEVELS}, such a wild click loses the game.`;

/** Return what to tell on one of the first levels, or else nothing. @param {View} view */
export function coaching(view) {
  const { pack, untouched } = view;
  if (!pack || !isEarly(view) || (pack.teaches ?? "single") !== "single") return "";
  const [tap, hold] = verbs();
  const step = pack.level === 1 && pack.teaches ? nextStep(view) : "";
  if (step) return untouched ? `${goalOf(view)} ${step}` : step;
  if (pack.level === 1) return `${goalOf(view)} To flag a mine, ${hold} it.`;
  if (pack.level === 2) return `Now you lead: ${tap} safe squares, and ${hold} mines, or use Flag mode.${flagLimit(view)} If you are stuck, press Hint.`;
  const wild = view.wild_clicks_lose ? ` Stay beside the revealed area: from the next level on, a ${tap} away from it loses.` : "";
  return `When a number has all its flags, ${tap} it to reveal the rest around it.${wild}`;
}

/** Return a move that one number settles. It trusts no flag. @param {View} view */
function nextStep(view) {
  const [{ rows }, [tap, hold]] = [view, verbs()];
  const reveal = button("flag-mode").ariaPressed === "true" ? `turn Flag mode off, and ${tap}` : tap;
  const markAt = (/** @type {Square} */ [x, y]) => rows[y][x];
  const [squares, around] = [cellsOf(rows), neighboursIn(view)];
  const clues = cellsOf(rows, numberOf).map((at) => ({ at, number: numberOf(markAt(at)), hidden: around(at).filter((each) => "#F".includes(markAt(each))) }));
  const full = clues.filter(({ number, hidden }) => hidden.length === number);
  const mines = new Set(full.flatMap(({ hidden }) => hidden.map(String)));
  const doubted = squares.find((at) => markAt(at) === "F" && !mines.has(String(at)));
  if (doubted) return `No single number shows that (${doubted}) is a mine. To take its flag off, ${hold} it.${flagLimit(view)}`;
  for (const { at, number, hidden } of clues) {
    const rest = hidden.filter((each) => markAt(each) === "#");
    if (!rest.length || hidden.length - rest.length !== number) continue;
    const found = number > 1 ? `its ${number} mines` : "its mine";
    return `The ${number} at (${at}) already touches ${found}, so (${rest[0]}) is safe: ${reveal} it.`;
  }
  for (const { at, number, hidden } of full) {
    const mine = hidden.find((each) => markAt(each) === "#");
    const only = number > 1 ? `${number} unopened squares` : "one unopened square";
    if (mine) return `The ${number} at (${at}) touches just ${only}, so (${mine}) is a mine: ${hold} it to flag it.`;
  }
  return "";
}

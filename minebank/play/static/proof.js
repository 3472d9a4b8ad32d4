// A hint's proof, a step at a time: the words of each page, and the marks that it puts on the board.

/** @import { Bound, Hint, View } from "./types.js" */

/** @typedef {{text: string, marks: Map<string, string>, view?: View}} Page
 * Its marks go by "x,y". Its view is drawn in place of the game's. */

/** Cut a reason into a page for each step of its proof. @param {Hint} hint @param {string} reason */
export function pagesOf({ proof }, reason) {
  /** @type {Map<string, string>[]} the squares that are settled, in each case that is open */
  const cases = [new Map()];
  let from = 0;
  return proof.map(({ kind, depth, clue, given, result, text }, place) => {
    if (kind === "suppose" && depth) cases.splice(depth, cases.length, new Map(cases[depth - 1]));
    if (result && result.least === result.most) mark(cases[depth], result);
    const marks = new Map(cases[depth]);
    for (const bound of result ? [...given, result] : given) mark(marks, bound);
    if (clue) marks.set(String(clue), result ? "at-work" : "broken");
    // The first page also has what comes before the steps, and the last has the verdict.
    const end = place === proof.length - 1 ? reason.length : reason.indexOf(text.slice(1), from) + text.length - 1;
    const page = { text: reason.slice(from, end).trim(), marks };
    from = end;
    return page;
  });
}

/** @param {Map<string, string>} marks @param {Bound} bound */
function mark(marks, { squares, least, most }) {
  const look = least < most ? "group" : least ? "mine" : "safe";
  for (const at of squares.map(String)) if (!marks.has(at)) marks.set(at, look);
}

/** Lead from the counter, which goes by flags, to the mines that a count has left to find.
 * @param {View} view @param {Hint} hint */
export function counterWords({ rows, mines_left }, { found_mines, mines_to_find }) {
  const unflagged = found_mines.filter(([x, y]) => rows[y][x] !== "F").length;
  const unproved = (mines_to_find ?? 0) + unflagged - mines_left;
  const changes = [
    unflagged && `take off ${unflagged} outlined ${unflagged > 1 ? "mines" : "mine"} with no flag`,
    unproved && `add ${unproved} ${unproved > 1 ? "flags" : "flag"} with no outline`,
  ].filter(Boolean);
  const left = `${mines_to_find} ${mines_to_find === 1 ? "mine" : "mines"} to find`;
  if (!changes.length) return `The counter shows ${left}.`;
  return `The counter shows ${mines_left}; ${changes.join(" and ")}, which leaves ${left}.`;
}

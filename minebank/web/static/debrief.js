// What the page tells once a game is over. play/debrief.py is its twin.

/** @import { Game, Hint, Minebank, SavedGame, SavedMove, Square } from "../minebank/index.js" */
import { gridOf, squareAt } from "../minebank/grid.js";

/** Count the moves that were not sure, and tell how things stood before one that lost.
 * @param {Minebank} minebank @param {SavedGame} saved @param {boolean} lost */
export function debrief(minebank, { board, moves }, lost) {
  const game = new minebank.Game(board, { rules: "classic" });
  /** @type {(number | null)[]} what is sure stays so, which saves most of the work */
  let risks = [];
  let [guesses, lostBy] = [0, /** @type {ReturnType<typeof lastTurn> | null} */ (null)];
  for (const [made, move] of moves.entries()) {
    const opens = openedBy(game, move);
    if (opens.some((at) => risks[at] !== 0)) risks = game.odds().flat();
    if (opens.some((at) => risks[at] !== 0)) guesses++;
    if (lost && made === moves.length - 1) lostBy = lastTurn(minebank, game, move, opens);
    game[move[0] === "flag" ? "toggleFlag" : move[0]]([move[1], move[2]]);
  }
  return { guesses, lostBy };
}

/** @param {Game} game @param {SavedMove} move */
function openedBy(game, [action, x, y]) {
  if (action === "flag") return [];
  const [marks, at] = [game.rows.join(""), y * game.board.width + x];
  if (action === "reveal") return marks[at] === "#" ? [at] : [];
  const marked = (/** @type {string} */ mark) => gridOf(game.board).around(at).filter((n) => marks[n] === mark);
  return marked("F").length.toString(13) === marks[at] ? marked("#") : [];
}

/** @param {Minebank} minebank @param {Game} game @param {SavedMove} move @param {number[]} opens */
function lastTurn(minebank, game, [, x, y], opens) {
  const [{ width }, risks] = [game.board, game.odds().flat()];
  const having = (/** @type {number | null} */ odds) => gridOf(game.board).cells.filter((at) => risks[at] === odds).map((at) => squareAt(at, width));
  const risk = opens.length ? Math.max(...opens.map((at) => risks[at] ?? 0)) : null;
  const square = squareAt(opens.find((at) => risks[at] === risk) ?? y * width + x, width);
  const [safe, isIt] = [having(0), (/** @type {Square} */ other) => `${other}` === `${square}`];

  /** Return the position with only these flags, in which hints look near the square. @param {Square[]} flags */
  function withFlags(flags) {
    const again = new minebank.Game(game.board, { rules: "classic" });
    for (const each of having(null)) again.reveal(each);
    for (const each of [...flags, square, square]) again.toggleFlag(each);
    return again;
  }

  let steps = safe.length ? wayToSafety(withFlags([])) : [];
  if (risk === 1) {
    // With the other mines flagged, a hint is about this one, unless something else is simpler.
    const why = wholeHint(withFlags(having(1).filter((each) => !isIt(each))), false);
    if (why && isIt(why.square)) steps = [why, ...steps.filter((step) => !isIt(step.square))];
  }
  const verdict = risk === null ? null : risk === 0 ? "sure" : risk === 1 ? "blunder" : safe.length ? "guess" : "forced";
  return { square, verdict, risk, rows: game.rows, safe, steps };
}

/** @param {Game} game @param {boolean} direct */
const wholeHint = (game, direct) => game.hint({ direct }) && game.hint();

/** Return the simplest deduction of a safe square, after the harder mines that it rests on. @param {Game} game */
function wayToSafety(game) {
  /** @type {Hint[][]} */
  const [mines, way] = [[], []];
  for (let step = wholeHint(game, true); step; step = way.length ? null : wholeHint(game, true)) {
    (step.mine ? mines : way).push(step);
  }
  for (const earlier of mines.reverse()) {
    if (way.some(({ knownMines }) => knownMines.some((mine) => `${mine}` === `${earlier.square}`))) way.unshift(earlier);
  }
  return way;
}

// What the page says once a game is over: the guesses, and after a loss what was sure and why.

/** @import { Page } from "./proof.js" */
/** @import { LastTurn, View } from "./types.js" */
import { pagesOf } from "./proof.js";

/** @param {number} guesses */
export const guessWords = (guesses) => (guesses > 1 ? `${guesses} guesses` : `${guesses || "no"} guess`);

/** A square in doubt never gets 0% or 100%. @param {number} risk */
function percent(risk) {
  const whole = Math.round(100 * risk);
  return whole === 0 ? "under 1%" : whole === 100 ? "over 99%" : `${whole}%`;
}

/** @param {LastTurn} turn @param {boolean} wild */
function riskWords({ square, verdict, risk }, wild) {
  if (risk === null) return "";
  if (verdict === "sure") return `The numbers did show that (${square}) was safe.`;
  if (verdict === "blunder") return `(${square}) was sure to be a mine.`;
  if (wild) return `Without that rule, the risk at (${square}) was ${percent(risk)}.`;
  return `(${square}) was a ${verdict === "forced" ? "forced " : ""}guess, with a risk of ${percent(risk)}.`;
}

/** @param {LastTurn} turn */
function sureWords({ safe }) {
  if (!safe.length) return "No square was sure to be safe.";
  return safe.length > 1 ? `The ${safe.length} ringed squares were sure to be safe.` : "The ringed square was sure to be safe.";
}

/** The first page has the board as it ended. The others have it as it was before the last move.
 * @param {View} view @param {LastTurn} turn @param {string} cause @returns {Page[]} */
export function pagesOfLoss(view, turn, cause) {
  const text = [cause, riskWords(turn, view.loss === "wild_click"), sureWords(turn), turn.steps.length && "Press › to see why."].filter(Boolean).join(" ");
  const reasons = turn.steps.flatMap((hint) => {
    const [reason, found] = [hint.reason ?? "", new Map([[String(hint.square), hint.mine ? "mine" : "safe"]])];
    const sentences = reason.split(/(?<=\.) /).map((text) => ({ text, marks: found }));
    const pages = hint.proof.length ? pagesOf(hint, reason) : sentences;
    return pages.map((page) => ({ ...page, view: { ...view, rows: turn.rows, hint } }));
  });
  return [{ text, marks: new Map(turn.safe.map((square) => [String(square), "sure"])) }, ...reasons];
}

// What the page says about a view.

/** @import { Debrief, Level, Move, Settings, View } from "./types.js" */
import { countedIn } from "./cells.js";
import { afterLoss, coaching, verbs } from "./coach.js";
import { make } from "./dom.js";
import { guessWords, pagesOfLoss } from "./ending.js";
import { LESSONS } from "./lessons.js";
import { counterWords, pagesOf } from "./proof.js";

/** A status says "square" for any cell, and the screen puts that right unless it `quotes` an error.
 * @typedef {{tone: string, lead: string, text: string, quotes?: boolean, lesson?: string, pages?: import("./proof.js").Page[]}} Status */

const SQUARE = /\((\d+,\d+)\)/;
const STOP = /^[,.]/; // which must not begin a line
const LOSSES = {
  mine: "That square held a mine.",
  wild_click: "That square touched nothing revealed, and a wild click always finds a mine.",
  flags: "You placed as many flags as there are mines, and not all were right.",
};
const CHORD_LOSS = "A flag beside that number was wrong, so the chord opened a mine.";
const TANGLED = "The numbers were too tangled to work out the risk.";
const PUZZLES = {
  single: "The number with the smiley is enough to settle a square beside it.",
  pair: "The lit numbers together settle the square with the smiley.",
  search: "Every way to fit the lit numbers agrees about the square with the smiley.",
  count: "That, with any lit numbers, settles the square with the smiley.",
};
const OVERDUE = "No backup board fits, so you get a fresh one when it is ready. The very first game takes longest.";
const SOURCES = {
  fresh: "A fresh board, made for your click",
  bank: "A board from the backup bank",
  shared: "A shared board",
};

/** @type {Record<string, string>} */
const LOGICS = { simple: "Simplest Only", both: "Both", pair: "pair", count: "count" };

/** @param {string} tone @param {string} lead @param {string} text @returns {Status} */
const say = (tone, lead, text) => ({ tone, lead, text });
/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));
/** @param {unknown} error */
export const trouble = (error) => ({ ...say("bad", "That did not work:", messageOf(error)), quotes: true });
/** @param {unknown} error */
export function noStart(error) {
  const isOld = error instanceof Error && error.cause instanceof WebAssembly.CompileError;
  return say("bad", "The game cannot start.", isOld ? `This browser cannot run minebank.wasm. ${document.documentElement.dataset.browsers}` : `Reload the page. The cause: ${messageOf(error).split(";")[0]}.`);
}
/** @param {unknown} error */
export const noPack = (error) => say("bad", "Your levels did not load.", `Reload the page to try again; your progress is kept. The cause: ${messageOf(error).replace(/\S*\/(?=\S+\.json)/, "")}.`);
/** @param {unknown} error */
export const sentenceOf = (error) => capital(messageOf(error)).replace(/[^.?]$/, "$&.");
/** @param {string} text */
export const warning = (text) => say("bad", "", text);
/** @param {number} seconds */
export const waitKept = (seconds) => `${WAIT_RANGE} It stays at ${count(seconds, "second")}.`;

export const WAIT_RANGE = "The maximum wait must be from 0 to 3,600 seconds.";
export const GONE = say("plain-words", "That game is gone,", "as happens when minebank restarts. Here is a new one.");
export const COPY_BY_HAND = say("plain-words", "The ID is selected.", "This browser leaves the copying to you.");
export const RULES_LATER = say("plain-words", "This game keeps its rules.", "The next one has those that you chose.");
export const WARMING = say("hint", "One moment.", "Hints are warming up; you can play on meanwhile.");

/** Return the status line.
 * @param {View} view @param {Move} [asked] the move that led to it @param {View} [before] the last view */
export function statusOf(view, asked, before) {
  switch (view.state) {
    case "ready":
      if (view.problem) return trouble(`${view.problem}.`);
      return say("plain-words", "Pick any square to begin.", view.grid ? countedIn(view) : "The first click always opens an area.");
    case "dealing":
      if (view.settings.level === "shared") return say("plain-words", "Checking this board…", "");
      return say("plain-words", "Dealing…", view.overdue ? OVERDUE : "");
    case "playing":
      return whilePlaying(view, asked, before);
    default:
      return endOf(view);
  }
}

/** Return the status of a game that is over. @param {View} view @param {Debrief} [debrief] once it has come
 * @returns {Status} */
export function endOf(view, debrief) {
  if (view.state === "given_up") return say("plain-words", "Game over.", "This is the solution.");
  if (view.state === "won") return winOf(view, debrief);
  const why = view.ended_by === "chord" ? CHORD_LOSS : LOSSES[view.loss ?? "mine"];
  const cause = why + afterLoss(view);
  if (!debrief?.lost_by) return say("bad", "You lost.", debrief ? `${cause} ${TANGLED}` : cause);
  const pages = pagesOfLoss(view, debrief.lost_by, cause);
  return { ...say("bad", "You lost.", pages.map(({ text }) => text).join(" ")), pages };
}

/** @param {View} view @param {Debrief} [debrief] @returns {Status} */
function winOf(view, debrief) {
  const { undos, hint } = view;
  // A guess that was taken back is not counted, so after an undo "no guess" may be untrue.
  const guesses = typeof debrief?.guesses === "number" && (debrief.guesses || !undos) && guessWords(debrief.guesses);
  const how = [guesses, undos && count(undos, "undo")].filter(Boolean).join(" and ");
  const lead = `You won! ${titleOf(view)}${view.pack ? "" : " board"}`;
  const text = `cleared in ${view.seconds.toFixed(2)} seconds${how && `, with ${how}`}.${nextOf(view)}`;
  if (!hint?.reason) return say("good", lead, text);
  const pages = pagesOfHint(view, hint, hint.reason);
  pages[0].text = `${text} The last hint: ${pages[0].text}`;
  return { ...say("good", lead, `${text} ${hint.reason}`), pages };
}

/** @param {View} view @param {import("./types.js").Hint} hint @param {string} reason */
function pagesOfHint(view, hint, reason) {
  const pages = hint.proof.length ? pagesOf(hint, reason) : [{ text: reason, marks: new Map() }];
  // A win flags every mine, so its counter says nothing.
  if (hint.technique === "count" && view.state === "playing") pages.unshift({ text: counterWords(view, hint), marks: new Map() });
  return pages;
}

/** Whether a game has a lesson or a coach, which take more room. @param {View} view */
export const isTeaching = (view) => LESSONS.has(view.pack?.teaches ?? "") || Boolean(coaching(view));

/** @param {View} view @param {Move} [asked] @param {View} [before] @returns {Status} */
function whilePlaying(view, asked, before) {
  const { hint } = view;
  if (view.thumb_down) {
    return say("bad", "A flag is wrong.", "Hints are off until you mend it, or press the thumb to remove the wrong flags.");
  }
  if (asked === "check") {
    return say("good", "Thumb up.", before?.thumb_down ? "The wrong flags are gone." : "No flag is wrong.");
  }
  const counter = hint?.technique === "count" ? counterWords(view, hint) : "";
  if (hint?.reason) {
    return { ...say("hint", hint.mine ? "Flagged." : "Revealed.", hint.reason), pages: pagesOfHint(view, hint, hint.reason) };
  }
  if (hint) {
    const lead = hint.technique === "single" ? "Simple hint." : "Complex hint.";
    const known = hint.known_mines.length && !counter ? " Count the outlined mines." : "";
    return say("hint", lead, `${counter} ${PUZZLES[hint.technique]}${known} Press again for the answer.`.trim());
  }
  if (asked === "hint" && before?.state === "playing") {
    return say("hint", "No hint.", "Nothing can be deduced here, so you have to guess.");
  }
  const [coached, lesson] = [coaching(view), view.pack?.teaches ?? ""];
  if (view.untouched && view.pack?.notice) return say("hint", view.pack.notice, `This is the board of ${view.pack.date}.`);
  if (coached) {
    const named = [...withLetters(coached).letters.keys()];
    return { ...say("hint", "", coached), pages: [{ text: coached, marks: new Map(named.map((at) => [at, "at-work"])) }] };
  }
  if (LESSONS.has(lesson)) return { ...say("hint", `Lesson: ${lesson}.`, `${LESSONS.get(lesson)} Press the picture for more.`), lesson };
  if (view.untouched && view.grid) return say("plain-words", view.needs_guess ? "This board needs a guess." : "No guess is needed.", countedIn(view));
  if (view.wild_clicks_lose) return say("plain-words", "", `No guess is needed. Work outwards from the revealed area: a ${verbs()[0]} away from it loses.`);
  if (view.settings.rules === "classic") {
    return say("plain-words", "", `${view.needs_guess ? "This board needs a guess" : "No guess is needed"}. Only opening a mine loses.`);
  }
  const needs = view.needs_guess ? "needs a guess" : "may need the number of mines left";
  return say("plain-words", "The wild-click rule is off.", `This board ${needs}, so you may click anywhere.`);
}

/** Split a sentence into text and lettered squares, and map each "x,y" to its letter.
 * @param {string} text @param {string} whole of which it is a page; a square keeps its letter throughout */
export function withLetters(text, whole = text) {
  const names = [...new Set(whole.split(SQUARE).filter((_, index) => index % 2))];
  /** @type {Map<string, string>} */
  const letters = new Map();
  const parts = text.split(SQUARE).map((part, index, all) => {
    if (index % 2 === 0) return index ? part.replace(STOP, "") : part;
    const place = names.indexOf(part);
    letters.set(part, String.fromCharCode(65 + (place % 26)) + (place < 26 ? "" : Math.floor(place / 26) + 1));
    const unbroken = make("span", { className: "unbroken" });
    unbroken.append(make("b", { className: "letter", textContent: letters.get(part) }), ...(all[index + 1].match(STOP) ?? []));
    return unbroken;
  });
  return { parts, letters };
}

/** @param {View} view */
export function sourceOf(view) {
  const { pack } = view;
  const source = pack ? (pack.note ?? `${count(pack.left, "level")} after this`) : view.source && SOURCES[view.source];
  const rules = view.settings.rules === "classic" ? "classic rules" : view.wild_clicks_lose === false && "wild clicks allowed";
  return [source, rules].filter(Boolean).join(" · ");
}

/** @param {View} view */
const titleOf = ({ settings, pack }) => (pack ? (pack.date ?? `Level ${pack.level}`) : nameOf(settings.level));

/** @param {View} view */
export function levelOf(view) {
  const { rows, mine_count, pack, grid } = view;
  // On a phone there is no room for this beside a note.
  const size = !pack?.note && sizeOf({ width: rows[0].length, height: rows.length, mine_count, grid });
  return [titleOf(view), pack?.chapter, size].filter(Boolean).join(" · ");
}

/** @param {View} view */
function nextOf({ pack }) {
  if (!pack) return "";
  return pack.verdict ?? (pack.left ? " New game brings the next level." : " That was the last level.");
}

/** @param {View} view */
export const logicOf = ({ logic }) => (logic ? ` · Logic: ${LOGICS[logic]}` : "");

/** @param {Level} level */
export function logicNoteOf({ level, logic }) {
  if (level === "shared") return "Hints use whatever the board needs.";
  return logic ? `${nameOf(level)} always uses ${LOGICS[logic]}.` : "It governs boards and hints alike.";
}

/** @param {Settings} saved @param {Settings} chosen */
export function savedOf(saved, chosen) {
  const rest = `${saved.rules ?? "strict"} rules, logic ${LOGICS[saved.logic]} and a wait of ${count(saved.max_wait, "second")}`;
  if (saved.level === chosen.level) return `Saved for next time: ${nameOf(saved.level)}, ${rest}.`;
  return `Saved for next time: ${rest}. ${nameOf(chosen.level)} lasts for this run; the next opens on ${nameOf(saved.level)}.`;
}

/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const nameOf = capital;
/** @param {number} number @param {string} thing */
export const count = (number, thing) => `${number}\u00a0${thing}${number === 1 ? "" : "s"}`;

/** Settings with no name get one made of their size and a code for the grid. `sizeOf` says it better.
 * @param {Level} level */
export function headingOf({ level, name, width, height, mine_count, grid }) {
  const isCode = grid && name.startsWith(`${width}x${height}-${mine_count}-`);
  return nameOf(level) + (level === "custom" && !isCode ? `: ${name}` : "");
}

/** @param {Pick<Level, "width" | "height" | "mine_count" | "grid">} level */
export function sizeOf({ width, height, mine_count, grid }) {
  const cells = grid?.kind === "drawn" ? "mosaic" : grid?.kind;
  const kind = grid ? [grid.wrap && "wrapped", cells !== "square" && cells, grid.gaps?.length && "shape"] : [];
  return `${[`${width}×${height}`, ...kind].filter(Boolean).join(" ")}, ${count(mine_count, "mine")}`;
}

/** @param {number} seconds @param {boolean} exact whether to give hundredths, or steps of 5 seconds */
export function timeOf(seconds, exact) {
  const hundredths = exact ? Math.round(seconds * 100) : Math.floor(seconds / 5) * 500;
  const rest = ((hundredths % 6000) / 100).toFixed(exact ? 2 : 0);
  return `${Math.floor(hundredths / 6000)}:${rest.padStart(exact ? 5 : 2, "0")}`;
}

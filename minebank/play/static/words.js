// What the page says about a view.

const SQUARE = /\((\d+,\d+)\)/;
const LOSSES = {
  mine: "That square held a mine.",
  wild_click: "That square touched nothing revealed, and a wild click always finds a mine.",
  flags: "You placed as many flags as there are mines, and not all were right.",
};
const PUZZLES = {
  single: "The lit number alone settles the square with the smiley.",
  pair: "The two lit numbers together settle the square with the smiley.",
  search: "Every way to fit the lit numbers agrees about the square with the smiley.",
  count: "The number of mines left, with any lit numbers, settles the square with the smiley.",
};
const OVERDUE = "No backup board fits, so you get a fresh one when it is ready. The very first game takes longest.";
const SOURCES = {
  fresh: "A fresh board, made for your click",
  bank: "A board from the backup bank",
  shared: "A shared board",
};

export const LOGICS = { simple: "Simplest Only", both: "Both", pair: "pair", count: "count" };

const say = (tone, lead, text) => ({ tone, lead, text });
export const trouble = (text) => say("bad", "That did not work:", text);
export const WARMING = say("hint", "One moment.", "Hints are warming up; you can play on meanwhile.");

/** Return the status line. `asked` is the move that led to this view, and `before` the last view. */
export function statusOf(view, asked, before) {
  switch (view.state) {
    case "ready":
      if (view.problem) return trouble(`${view.problem}.`);
      return say("plain-words", "Click any square to begin.", "The first click always opens an area.");
    case "dealing":
      if (view.settings.level === "shared") return say("plain-words", "Checking this board…", "");
      return say("plain-words", "Dealing…", view.overdue ? OVERDUE : "");
    case "won":
      return say("good", "You won!", `Every safe square revealed in ${view.seconds.toFixed(2)} seconds.`);
    case "lost":
      return say("bad", "You lost.", LOSSES[view.loss]);
    case "given_up":
      return say("plain-words", "Game over.", "This is the solution.");
    default:
      return whilePlaying(view, asked, before);
  }
}

function whilePlaying(view, asked, before) {
  const { hint } = view;
  if (view.thumb_down) {
    return say("bad", "A flag is wrong.", "Hints are off until you mend it, or press the thumb to remove the wrong flags.");
  }
  if (asked === "check") {
    return say("good", "Thumb up.", before?.thumb_down ? "The wrong flags are gone." : "No flag is wrong.");
  }
  if (hint?.reason) return say("hint", hint.mine ? "Flagged." : "Revealed.", hint.reason.replaceAll("; ", ", "));
  if (hint) {
    const lead = hint.technique === "single" ? "Simple hint." : "Complex hint.";
    return say("hint", lead, `${PUZZLES[hint.technique]} Press again for the answer.`);
  }
  if (asked === "hint" && before?.state === "playing") {
    return say("hint", "No hint.", "Nothing can be deduced here, so you have to guess.");
  }
  if (view.wild_clicks_lose) return say("plain-words", "", "No guess is needed. Work outwards from the revealed area.");
  const needs = view.needs_guess ? "needs a guess" : "may need the number of mines left";
  return say("plain-words", "The wild-click rule is off.", `This board ${needs}, so you may click anywhere.`);
}

/** Split a sentence into text and lettered squares, and map each "x,y" to its letter. */
export function withLetters(text) {
  const letters = new Map();
  const parts = text.split(SQUARE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (!letters.has(part)) letters.set(part, String.fromCharCode(65 + letters.size));
    return Object.assign(document.createElement("b"), { className: "letter", textContent: letters.get(part) });
  });
  return { parts, letters };
}

export function sourceOf(view) {
  return (SOURCES[view.source] ?? "") + (view.wild_clicks_lose === false ? " · wild clicks allowed" : "");
}

export const nameOf = (level) => level.level[0].toUpperCase() + level.level.slice(1);
export const sizeOf = (level) => `${level.width}×${level.height}, ${level.mine_count}\u00a0mine${level.mine_count === 1 ? "" : "s"}`;

export function timeOf(seconds, exact) {
  const hundredths = exact ? Math.round(seconds * 100) : Math.floor(seconds / 5) * 500;
  const rest = ((hundredths % 6000) / 100).toFixed(exact ? 2 : 0);
  return `${Math.floor(hundredths / 6000)}:${rest.padStart(exact ? 5 : 2, "0")}`;
}

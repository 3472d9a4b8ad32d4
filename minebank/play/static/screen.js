// Shows a view: the board, the toolbar, the message and the footer.

/** @import { Debrief, Move, Square, View } from "./types.js" */
/** @import { Status } from "./words.js" */
import { backEnd } from "./back-end.js";
import { cellAt, cellNamed, cursorCell, drawBoard, drawMarks, grid, markOf, moveCursor } from "./board.js";
import { cellsOf, middleOf, nounOf } from "./cells.js";
import { button, byId, input, make } from "./dom.js";
import { bringIntoSight, fit, frame, listenToZoom, makeRoomFor } from "./frame.js";
import { PATTERNS } from "./patterns.js";
import { drawingOf, linkTo } from "./rules.js";
import * as words from "./words.js";

/** @type {View} the view on the screen */
export let view;
/** @type {Map<string, string>} */
let letters = new Map();
/** @type {Status} the status on the screen */
let told;
/** @type {Debrief | undefined} of the game on the screen */
let debrief;
let page = 0; // of a status that has several
let viewTime = 0; // when the view came
/** @type {number | null} when the clock was stopped */
let stopTime = null;

/** @param {View} next @param {Move} [asked] the move that led to it */
export function show(next, asked) {
  const before = view?.id === next.id ? view : undefined;
  [view, viewTime, stopTime] = [next, performance.now(), null];
  if (!before || `${before.rows}` !== `${view.rows}`) debrief = undefined;
  document.body.classList.toggle("teaching", words.isTeaching(view));
  document.body.classList.toggle("won", view.state === "won");
  letters = tell(debrief ? words.endOf(view, debrief) : words.statusOf(view, asked, before));
  drawToolbar();
  drawFooter();
  if (drawPage()) fit(true);
  const { hint } = view;
  const opened = view.last_square && !before?.last_square;
  // The board must not move from under a finger that has just opened it.
  const clicked = asked === "reveal";
  if (view.state === "lost" && before?.state !== "lost") {
    lookAt([...squaresWith("!"), ...squaresWith("X")], !before);
  } else if (hint && (asked === "hint" || !before)) {
    lookAt([markOf(hint), ...hint.clues, ...hint.known_mines], !before);
    if (view.grid?.wrap) showLetters();
  } else if (!before || (opened && !clicked)) {
    lookAt([view.last_square ?? middleOf(view.rows)], true);
  }
}

/** @param {string} mark */
const squaresWith = (mark) => cellsOf(view.rows, (each) => each === mark);

/** Tell something in place of the view's own words, and take their letters off the board. @param {Status} status */
export function warn(status) {
  letters = tell(status);
  drawPage();
}

/** @param {Debrief} ofView */
export function showDebrief(ofView) {
  debrief = ofView;
  show(view);
}

/** Draw the board as the status's page has it. Return whether the grid has a new shape. */
function drawPage() {
  const now = told.pages?.[page];
  const rebuilt = drawBoard(now?.view ?? view, letters);
  drawMarks(now?.marks ?? new Map());
  return rebuilt;
}

/** Put a status on the page, and return the letters that it gives to squares.
 * @param {Status} status @returns {Map<string, string>} */
export function tell(status, at = status.text === told?.text ? page : 0) {
  const { tone, pages = [] } = status;
  [told, page] = [status, at];
  const worded = (/** @type {string} */ text) => (status.quotes ? text : text.replace(/\bsquare(?=s?\b)/g, nounOf(view)));
  const { parts, letters } = words.withLetters(worded(pages[at]?.text ?? status.text), status.text);
  const lead = worded(pages.length > 1 ? `${at ? "" : `${status.lead} `}${at + 1}/${pages.length}` : status.lead);
  button("page-back").hidden = button("page-on").hidden = pages.length < 2;
  button("page-back").ariaDisabled = String(at === 0);
  button("page-on").ariaDisabled = String(at === pages.length - 1);
  const line = make("span");
  const pattern = (pages[at]?.view ?? view)?.hint?.pattern;
  line.append(make("strong", { textContent: lead }), " ", ...parts.flatMap((part) => withLink(part, pattern)));
  byId("lesson").hidden = !status.lesson;
  if (status.lesson) byId("lesson").replaceChildren(linkTo(status.lesson, "thumbnail", drawingOf(status.lesson)));
  // A screen reader would read the same words out again.
  if (line.textContent !== byId("status").textContent) byId("status").replaceChildren(line);
  const message = byId("message");
  message.className = tone;
  // The message keeps its height, or the board would move. So long words get smaller type.
  message.classList.toggle("long", message.scrollHeight > message.clientHeight);
  // A reason that is still too long gets a page for each sentence.
  const sentences = status.text.replaceAll(". ", ".\n").split("\n");
  if (message.scrollHeight > message.clientHeight && letters.size && pages.length < 2 && sentences.length > 1) {
    return tell({ ...status, pages: sentences.map((text) => ({ ...(pages[0] ?? { marks: new Map() }), text })) }, at);
  }
  return letters;
}

/** Make the name of a hint's pattern lead to its drawing. @param {string | Node} part @param {string | null} [pattern] */
function withLink(part, pattern) {
  const named = typeof part === "string" && /^(.*\bBy )([^:]+)(:.*)$/s.exec(part);
  return named && pattern && pattern in PATTERNS ? [named[1], linkTo(pattern, "link", named[2]), named[3]] : [part];
}

/** @param {number} by */
function turnPage(by) {
  if (!told.pages?.[page + by]) return;
  letters = tell(told, page + by);
  drawPage();
  showLetters();
}

function showLetters() {
  const cells = [...letters.keys()].map(cellNamed);
  if (!cells.length) return;
  if (view.grid?.wrap) makeRoomFor(cells);
  bringIntoSight(cells);
}

/** Stop the clock until the next view. */
export function stopClock() {
  stopTime ??= performance.now();
}

export const clockIsStopped = () => stopTime !== null;

/** Keep the screen up to date between views. */
export function watchScreen() {
  listenToZoom();
  button("page-back").addEventListener("click", () => turnPage(-1));
  button("page-on").addEventListener("click", () => turnPage(1));
  setInterval(drawClock, 200);
  new ResizeObserver(() => {
    fit(drawPage());
    bringIntoSight([cursorCell()]);
  }).observe(frame, { box: "border-box" });
  button("copy").addEventListener("click", sharesByTouch() ? shareLink : copyId);
}

/** Put the cursor on the first square, and all of them in sight.
 * @param {Square[]} squares @param {boolean} centred */
function lookAt(squares, centred) {
  const cells = squares.map(cellAt);
  moveCursor(cells[0], grid.contains(document.activeElement));
  bringIntoSight(cells, centred);
}

function drawToolbar() {
  const playing = view.state === "playing";
  button("hint").disabled = !playing && view.state !== "ready";
  button("hint").classList.toggle("off", view.thumb_down);
  button("check").disabled = button("give-up").disabled = !playing;
  button("undo").disabled = !view.can_undo;
  button("give-up").hidden = view.board_id !== null;
  button("save-game").hidden = view.board_id === null;
  button("check").classList.toggle("down", view.thumb_down);
  byId("bbbv").textContent = String(view.bbbv ?? "–");
  byId("mines").textContent = String(view.mines_left);
  drawClock();
}

function drawClock() {
  const runs = view.state === "playing" && !view.untouched;
  const since = runs ? ((stopTime ?? performance.now()) - viewTime) / 1000 : 0;
  const text = words.timeOf(view.seconds + since, view.board_id !== null);
  if (byId("clock").textContent !== text) byId("clock").textContent = text;
}

function drawFooter() {
  byId("level").replaceChildren(words.levelOf(view), make("span", { textContent: words.logicOf(view) }));
  byId("source").textContent = words.sourceOf(view);
  byId("share").hidden = view.board_id === null;
  input("board-id").value = view.board_id ? (backEnd.links?.to(view.board_id) ?? view.board_id) : "";
  button("copy").textContent = sharesByTouch() ? "Share" : "Copy";
  button("onwards").textContent = view.pack?.onwards ?? "";
  button("onwards").hidden = view.board_id === null || !view.pack?.onwards;
}

const sharesByTouch = () => Boolean(backEnd.links) && "share" in navigator && matchMedia("(pointer: coarse)").matches;

function shareLink() {
  navigator.share({ url: input("board-id").value }).catch((error) => (error.name === "AbortError" ? undefined : copyId()));
}

async function copyId() {
  input("board-id").select();
  try {
    await navigator.clipboard.writeText(input("board-id").value);
    button("copy").textContent = "Copied";
  } catch {
    tell(words.COPY_BY_HAND);
  }
}

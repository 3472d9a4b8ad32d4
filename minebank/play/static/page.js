// Sends moves to the back end one at a time, and shows the view that comes back.

/** @import { Debrief, Move, Square, View } from "./types.js" */
import { backEnd } from "./back-end.js";
import { cursorCell, moveCursor } from "./board.js";
import { askToEnd, guardDialogs } from "./dialogs.js";
import { button, download } from "./dom.js";
import { GameGone, NoAnswer } from "./errors.js";
import { listen } from "./input.js";
import { chosenSettings, closeMenu, listenToMenu, openMenu, takeOffer } from "./menu.js";
import { clockIsStopped, show, showDebrief, stopClock, tell, view, watchScreen } from "./screen.js";
import * as words from "./words.js";

const CHECK_EVERY = 5000; // milliseconds between asking whether the game is still there

let queue = Promise.resolve();
let unfinished = 0; // steps in the queue, and beside it
let overtaken = 0; // counts the steps that cancel a waiting hint
let replacing = 0; // new games asked for and not yet shown
let dealing = false; // whether a first click awaits its answer
let gone = ""; // the ID of a game that the back end no longer has
/** @type {{id: string, answer: Promise<Debrief>} | null} the last debrief that was asked for */
let debrief = null;

/** @param {Promise<unknown>} work */
async function busyWith(work) {
  document.body.dataset.busy = String(++unfinished);
  await work.catch(report);
  document.body.dataset.busy = String(--unfinished);
}

/** @param {() => Promise<unknown>} step */
function enqueue(step) {
  queue = busyWith(queue.then(step).catch(recover));
}

/** After a restart, take the new levels. A finished board stays, for its ID. @param {unknown} error */
async function recover(error) {
  if (!(error instanceof GameGone) || !view) throw error;
  takeOffer(await backEnd.offer(), true);
  gone = view.id;
  if (view.board_id !== null) return show(view);
  await follow(await backEnd.newGame(chosenSettings()));
  tell(words.GONE);
}

/** @param {unknown} error */
function report(error) {
  if (error instanceof NoAnswer) stopClock();
  tell(words.trouble(error));
}

/** Show a view, and keep asking while its board is being dealt. @param {View} next @param {Move} [asked] */
async function follow(next, asked) {
  show(next, asked);
  while (view.state === "dealing" && !replacing) show(await backEnd.view(view.id), asked);
  // Not in the queue: the first debrief may have to compile, and a new game must not wait for it.
  if (["won", "lost"].includes(view.state)) busyWith(lookBack(view.id));
}

/** Ask once for a game's debrief, or again if that failed. @param {string} id */
function debriefOf(id) {
  if (debrief?.id !== id) {
    const answer = backEnd.debrief(id).catch((error) => {
      if (debrief?.id === id) debrief = null;
      throw error;
    });
    debrief = { id, answer };
  }
  return debrief.answer;
}

/** If this fails, the page still says how the game ended, and saving it says what is wrong. @param {string} id */
async function lookBack(id) {
  const answer = await debriefOf(id).catch(() => null);
  if (answer && view.id === id) showDebrief(answer);
}

async function saveGame() {
  const { saved } = await debriefOf(view.id);
  download("minebank-game.json", `${JSON.stringify(saved)}\n`);
}

/** Put another game in this one's place. @param {() => Promise<View>} begin */
function replaceGame(begin) {
  overtaken++;
  replacing++;
  // Left on a button, the focus would let Space end the next game.
  moveCursor(cursorCell(), true);
  enqueue(async () => follow(await begin().finally(() => replacing--)));
}

function newGame() {
  replaceGame(async () => {
    takeOffer(await backEnd.offer(), false);
    return backEnd.newGame(chosenSettings());
  });
}

/** Return whether no game is in progress, or the player agrees to end it. @param {string} yes */
async function mayEnd(yes) {
  return view.state !== "playing" || view.untouched || (await askToEnd(yes));
}

async function askForNewGame() {
  if (await mayEnd("Start a new game")) newGame();
  else moveCursor(cursorCell(), true);
}

async function askForSolution() {
  if (await mayEnd("Show the solution")) play("give_up");
  moveCursor(cursorCell(), true);
}

/** @param {string} boardId */
async function playShared(boardId) {
  if (!(await mayEnd("Open that board"))) return;
  const shared = await backEnd.sharedGame(boardId);
  closeMenu();
  replaceGame(async () => shared);
}

/** Open the board that the page's address names, if it names one. */
function playLinked() {
  const boardId = backEnd.links?.take();
  if (boardId) playShared(boardId).catch(report);
}

/** @param {Move} move @param {Square} [square] */
function play(move, square) {
  // A click made before the board was in sight would land as a wild one.
  if (dealing || replacing || !["ready", "playing"].includes(view.state)) return;
  const first = view.state === "ready" && ["reveal", "hint"].includes(move);
  if (first) dealing = true;
  if (move !== "hint") overtaken++;
  const [id, turn] = [view.id, overtaken];
  const send = async () => {
    while (id === view.id) {
      const next = await backEnd.move(id, move, square);
      if (next || turn !== overtaken) return next;
      tell(words.WARMING);
    }
    return null;
  };
  enqueue(async () => {
    const next = await send().finally(() => {
      if (first) dealing = false;
    });
    if (next) await follow(next, move);
  });
}

/** New settings replace a board only if it has not been dealt. @param {string} warning */
function menuClosed(warning) {
  const [chosen, used] = [chosenSettings(), view.settings];
  const otherBoard = chosen.level !== used.level || chosen.logic !== used.logic;
  const undealt = view.state === "ready" && !dealing && !replacing;
  if (undealt && (otherBoard || chosen.max_wait !== used.max_wait)) newGame();
  if (warning) enqueue(async () => tell(words.warning(warning)));
}

/** Notice a back end that has stopped, come back or been restarted. */
async function checkOnGame() {
  if (document.hidden || unfinished || view.id === gone) return;
  const asked = view;
  try {
    const now = await backEnd.view(asked.id);
    if (view === asked && clockIsStopped()) enqueue(() => follow(now));
  } catch (error) {
    if (view === asked && !unfinished) enqueue(() => Promise.reject(error));
  }
}

/** A back end learns from a request that the page is out of sight, and stops its clock too. */
function pauseOrGoOn() {
  stopClock(); // until a view says what it shows now
  if (document.hidden) backEnd.view(view.id).catch(() => {}); // a failure is told once the page is back
  else checkOnGame();
}

enqueue(async () => {
  const [offer, resumed] = await Promise.all([backEnd.offer(), backEnd.resume()]);
  takeOffer(offer, !resumed);
  show(resumed ?? (await backEnd.newGame(chosenSettings())));
  guardDialogs();
  watchScreen();
  listen(play, () => view.state !== "ready");
  listenToMenu({ play: askForNewGame, playShared, closed: menuClosed });
  button("menu").addEventListener("click", openMenu);
  button("new").addEventListener("click", askForNewGame);
  button("onwards").addEventListener("click", newGame);
  button("hint").addEventListener("click", () => play("hint"));
  button("check").addEventListener("click", () => play("check"));
  button("give-up").addEventListener("click", askForSolution);
  button("save-game").addEventListener("click", () => busyWith(saveGame()));
  setInterval(checkOnGame, CHECK_EVERY);
  document.addEventListener("visibilitychange", pauseOrGoOn);
  addEventListener("focus", checkOnGame);
  addEventListener("hashchange", playLinked);
  playLinked();
  await follow(view);
});

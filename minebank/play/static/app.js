// Sends moves to the back end one at a time, and shows the view that comes back.

/** @import { Debrief, Move, Square, View } from "./types.js" */
import { backEnd } from "./back-end.js";
import { cursorCell, moveCursor } from "./board.js";
import { takeGridsFrom } from "./cells.js";
import { coaching, HELD_BACK, holdsBack } from "./coach.js";
import { askToEnd } from "./dialogs.js";
import { button, download } from "./dom.js";
import { GameGone, NoAnswer } from "./errors.js";
import { guardPresses, ignoreRepeat } from "./guard.js";
import { listen } from "./input.js";
import { chooseLevel, chosenSettings, closeMenu, listenToMenu, openMenu, takeOffer } from "./menu.js";
import { listenToRules, openRules } from "./rules.js";
import { clockIsStopped, show, showDebrief, stopClock, tell, view, warn, watchScreen } from "./screen.js";
import * as words from "./words.js";

const CHECK_EVERY = 5000; // milliseconds between asking whether the game is still there

let queue = Promise.resolve();
let unfinished = 0; // steps in the queue, and beside it
let overtaken = 0; // counts the steps that cancel a waiting hint
let replacing = 0; // new games asked for and not yet shown
let dealing = false; // whether a first click awaits its answer
let gone = ""; // the ID of a game that the back end no longer has
/** @type {{ending: string, answer: Promise<Debrief>} | null} the last debrief that was asked for */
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
  tell(view ? words.trouble(error) : words.noStart(error));
}

/** Show a view, and keep asking while its board is being dealt. @param {View} next @param {Move} [asked] */
async function follow(next, asked) {
  show(next, asked);
  while (view.state === "dealing" && !replacing) show(await backEnd.view(view.id), asked);
  // Not in the queue: the first debrief may have to compile, and a new game must not wait for it.
  if (["won", "lost"].includes(view.state)) busyWith(lookBack(view));
}

/** After an undo, a game can end again. @param {View} ended */
const endingOf = ({ id, undos, rows }) => `${id} ${undos} ${rows}`;

/** Ask once for a game's debrief, or again if that failed. @param {View} ended */
function debriefOf(ended) {
  const ending = endingOf(ended);
  if (debrief?.ending !== ending) {
    const answer = backEnd.debrief(ended.id).catch((error) => {
      if (debrief?.ending === ending) debrief = null;
      throw error;
    });
    debrief = { ending, answer };
  }
  return debrief.answer;
}

/** If this fails, the page still says how the game ended, and saving it says what is wrong. @param {View} ended */
async function lookBack(ended) {
  const answer = await debriefOf(ended).catch(() => null);
  if (answer && endingOf(view) === endingOf(ended)) showDebrief(answer);
}

async function saveGame() {
  const { saved } = await debriefOf(view);
  download("minebank-game.json", `${JSON.stringify(saved)}\n`);
}

/** Put another game in this one's place. @param {() => Promise<View>} begin */
function replaceGame(begin) {
  overtaken++;
  replacing++;
  ignoreRepeat(); // another button may take the place of this one
  // Left on a button, the focus would let Space end the next game.
  moveCursor(cursorCell(), true);
  enqueue(async () => follow(await begin().finally(() => replacing--)));
}

/** @param {string} [stage] */
function newGame(stage) {
  replaceGame(async () => {
    takeOffer(await backEnd.offer(), false);
    return backEnd.newGame(chosenSettings(), stage);
  });
}

/** Play what follows in this game's pack, or else the same board again. */
function playOn() {
  chooseLevel(view.settings.level);
  newGame();
}

/** Return whether no game is in progress, or the player agrees to end it. @param {Parameters<typeof askToEnd>} question */
async function mayEnd(...question) {
  return view.state !== "playing" || view.untouched || (await askToEnd(...question));
}

/** @param {string} [stage] */
async function askForNewGame(stage) {
  if (backEnd.keeps?.(chosenSettings().level, stage) || (await mayEnd("Start a new game"))) newGame(stage);
  else moveCursor(cursorCell(), true);
}

async function askForSolution() {
  const note = view.pack?.note ? "Your next win on this board then earns no star." : "";
  // With a star at stake, there is something to lose even before the first move.
  if (await (note ? askToEnd : mayEnd)("Show the solution", note)) play("give_up");
  moveCursor(cursorCell(), true);
}

/** @param {string} boardId */
async function playShared(boardId) {
  if (view.state === "playing") await backEnd.checkShared?.(boardId);
  const kept = backEnd.keeps?.("shared") ? ["It is kept for later.", "Leave this game?"] : [];
  if (!(await mayEnd("Open that board", kept[0], kept[1]))) return;
  const shared = await backEnd.sharedGame(boardId, chosenSettings().rules);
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
  if (dealing || replacing || !(move === "undo" ? view.can_undo : ["ready", "playing"].includes(view.state))) return;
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
    // Only now, since the moves before it may have opened the way.
    if (move === "reveal" && square && id === view.id && holdsBack(view, square)) return warn(words.warning(HELD_BACK));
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
  if (undealt && (otherBoard || chosen.max_wait !== used.max_wait || chosen.rules !== used.rules)) newGame();
  else if (view.state === "playing" && chosen.rules !== used.rules) {
    if (view.untouched && view.pack && !otherBoard) playOn();
    else enqueue(async () => tell(words.RULES_LATER));
  }
  if (warning) enqueue(async () => tell(words.warning(warning)));
}

/** @param {View} some */
const untimed = (some) => JSON.stringify({ ...some, seconds: 0 });

/** Notice a back end that has stopped, come back or been restarted, and another tab's moves. */
async function checkOnGame() {
  if (document.hidden || unfinished || view.id === gone) return;
  const asked = view;
  try {
    const now = await backEnd.view(asked.id);
    if (view === asked && (clockIsStopped() || untimed(now) !== untimed(view))) enqueue(() => follow(now));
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

/** If a pack fails to load, open a level that needs no file, and return the error. */
async function showFirstGame() {
  const offer = await backEnd.offer();
  try {
    const resumed = await backEnd.resume();
    takeOffer(offer, !resumed);
    show(resumed ?? (await backEnd.newGame(chosenSettings())));
  } catch (error) {
    const dealt = offer.levels.find(({ summary }) => !summary) ?? offer.levels[0];
    takeOffer(offer, true);
    chooseLevel(dealt.level);
    show(await backEnd.newGame(chosenSettings()));
    return error;
  }
}

enqueue(async () => {
  takeGridsFrom(backEnd);
  const failure = await showFirstGame();
  guardPresses();
  listenToRules();
  watchScreen();
  listen(play, () => view.state !== "ready");
  // The coach's words depend on it.
  button("flag-mode").addEventListener("click", () => view.state === "playing" && coaching(view) && warn(words.statusOf(view)));
  listenToMenu({ play: askForNewGame, playShared, closed: menuClosed });
  button("menu").addEventListener("click", openMenu);
  button("new").addEventListener("click", () => askForNewGame());
  button("onwards").addEventListener("click", playOn);
  button("rules").addEventListener("click", () => openRules(view));
  button("undo").addEventListener("click", () => play("undo"));
  button("hint").addEventListener("click", () => play("hint"));
  button("check").addEventListener("click", () => play("check"));
  button("give-up").addEventListener("click", askForSolution);
  button("save-game").addEventListener("click", () => busyWith(saveGame()));
  setInterval(checkOnGame, CHECK_EVERY);
  document.addEventListener("visibilitychange", pauseOrGoOn);
  addEventListener("focus", checkOnGame);
  addEventListener("storage", checkOnGame);
  addEventListener("hashchange", playLinked);
  playLinked();
  await follow(view);
  if (failure) tell(words.noPack(failure));
});

// Sends moves to the server one at a time, and shows the view that comes back.

import { cellAt, drawBoard, moveCursor, grid } from "./board.js";
import { listen } from "./input.js";
import { levelOf, openMenu, settings, setUpMenu } from "./menu.js";
import * as words from "./words.js";

const GAME_KEY = "minebank-game";
const $ = (id) => document.getElementById(id);

let view = null;
let letters = new Map();
let viewTime = 0; // when the view came, for the clock
let queue = Promise.resolve();
let unfinished = 0; // steps in the queue
let overtaken = 0; // counts the steps that cancel a waiting hint
let replacing = 0; // new games asked for and not yet shown
let dealing = false; // whether a first click awaits its answer

async function call(method, path, body) {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("the server does not answer. Is minebank play still running?");
  });
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return { data, again: response.status === 202 };
}

function enqueue(step) {
  document.body.dataset.busy = ++unfinished;
  queue = queue.then(step).catch((error) => tell(words.trouble(error.message)));
  queue = queue.then(() => (document.body.dataset.busy = --unfinished));
}

/** Show a view, and keep asking while its board is being dealt. */
async function follow(next, asked) {
  show(next, asked);
  while (view.state === "dealing" && !replacing) show((await call("GET", `games/${view.id}`)).data);
}

function newGame() {
  overtaken++;
  replacing++;
  const wanted = { ...settings };
  enqueue(async () => {
    const { data } = await call("POST", "games", wanted).finally(() => replacing--);
    await follow(data);
  });
}

function play(move, square) {
  const state = replacing ? "ready" : view.state;
  // A click made before the board was in sight would land as a wild one.
  if (dealing || state === "dealing") return;
  const first = state === "ready" && ["reveal", "hint"].includes(move);
  if (first) dealing = true;
  if (move !== "hint") overtaken++;
  const mine = overtaken;
  enqueue(async () => {
    const send = () => call("POST", `games/${view.id}/moves`, { move, square });
    let answer = await send().finally(() => first && (dealing = false));
    while (answer.again) {
      if (mine !== overtaken) return;
      tell(words.WARMING);
      answer = await send();
    }
    await follow(answer.data, move);
  });
}

function show(next, asked) {
  const status = words.statusOf(next, asked, view);
  [view, viewTime] = [next, performance.now()];
  remember(view.id);
  letters = tell(status);
  drawBoard(view, letters);
  drawToolbar();
  drawFooter();
  if (asked === "hint" && view.hint) {
    const cell = cellAt(view.hint.square);
    moveCursor(cell, grid.contains(document.activeElement));
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/** Put a status on the page, and return the letters that it gives to squares. */
function tell({ tone, lead, text }) {
  const { parts, letters } = words.withLetters(text);
  const line = document.createElement("span");
  line.append(Object.assign(document.createElement("strong"), { textContent: lead }), " ", ...parts);
  // A screen reader would read the same words out again.
  if (line.textContent !== $("status").textContent) $("status").replaceChildren(line);
  $("message").className = tone;
  return letters;
}

function drawToolbar() {
  const playing = view.state === "playing";
  $("hint").disabled = !playing && view.state !== "ready";
  $("hint").classList.toggle("off", view.thumb_down);
  $("check").disabled = $("give-up").disabled = !playing;
  $("check").classList.toggle("down", view.thumb_down);
  $("bbbv").textContent = view.bbbv ?? "–";
  $("mines").textContent = view.mines_left;
  drawClock();
}

function drawClock() {
  if (!view) return;
  const since = view.state === "playing" ? (performance.now() - viewTime) / 1000 : 0;
  $("clock").textContent = words.timeOf(view.seconds + since, view.board_id !== null);
}

function drawFooter() {
  const level = levelOf(view.settings.level);
  const logic = level.level !== "shared" && `Logic: ${words.LOGICS[level.logic ?? view.settings.logic]}`;
  $("level").textContent = [words.nameOf(level), words.sizeOf(level), logic].filter(Boolean).join(" · ");
  $("source").textContent = words.sourceOf(view);
  $("share").hidden = view.board_id === null;
  $("board-id").value = view.board_id ?? "";
  $("copy").textContent = "Copy";
}

/** Keep the game's id for a reload, or return it. A browser may forbid the storage. */
function remember(id) {
  try {
    return id ? sessionStorage.setItem(GAME_KEY, id) : sessionStorage.getItem(GAME_KEY);
  } catch {
    return null;
  }
}

function menuClosed(play) {
  const changed = Object.keys(settings).some((key) => settings[key] !== view.settings[key]);
  if (play || (changed && !dealing && !replacing && view.state !== "playing")) newGame();
}

async function copyId() {
  $("board-id").select();
  await navigator.clipboard.writeText(view.board_id);
  $("copy").textContent = "Copied";
}

enqueue(async () => {
  const offer = (await call("GET", "settings")).data;
  const kept = remember() && (await call("GET", `games/${remember()}`).catch(() => null));
  const first = (kept || (await call("POST", "games", {}))).data;
  setUpMenu(offer.levels, first.settings, (chosen) => call("PUT", "settings", chosen), menuClosed);
  listen(play, { m: $("menu"), n: $("new"), h: $("hint"), c: $("check") });
  $("menu").addEventListener("click", openMenu);
  $("new").addEventListener("click", newGame);
  $("hint").addEventListener("click", () => play("hint"));
  $("check").addEventListener("click", () => play("check"));
  $("give-up").addEventListener("click", () => play("give_up"));
  $("copy").addEventListener("click", copyId);
  addEventListener("resize", () => drawBoard(view, letters));
  setInterval(drawClock, 200);
  await follow(first);
});

// The back end of `minebank web`: the package, behind the interface in types.js. No server has a part.

/** @import { GameRecord } from "./open-game.js" */
/** @import { Stage } from "./pack.js" */
/** @import { BackEnd, Settings } from "./types.js" */
import { gridOf } from "../minebank/index.js";
import { withCheck } from "./board-id.js";
import { carryOver } from "./carry-over.js";
import { handOf, sharedHand } from "./dealer.js";
import { GameGone } from "./errors.js";
import { asRecord, forget, keep, keepTime, keptIn, lastGame, newerThan, slotFor, slotOf } from "./kept-games.js";
import { OpenGame } from "./open-game.js";
import { Pack } from "./pack.js";
import { pickerOf } from "./picker.js";
import { ready } from "./site.js";
import { inBrowser, inTab, storeUnder } from "./storage.js";

const SHARED = "shared";
const LONGEST_WAIT = 3600;

/** The page knows a game by `id`, which stays when another tab's copy takes its place.
 * @typedef {{id: string, game: OpenGame, pack?: Pack, stage?: Stage}} Current */
/** @type {Current | undefined} */
let current;

/** The site, with the packs that have something to play, and the settings that this visit opens with. */
const visit = ready.then(async ({ site, minebank }) => {
  const packs = site.packs.map((listed) => new Pack(listed)).filter((pack) => !pack.isCalendar || pack.stages.length);
  if (site.name) storeUnder(site.name);
  await carryOver(packs, Boolean(site.name));
  const levels = [...packs.map((pack) => pack.level), ...site.levels];
  const first = { ...site.settings, level: packs[0]?.listed.level ?? site.settings.level };
  /** Storage may hold anything, such as a level that the site no longer has.
   * @param {any} given @param {Settings} otherwise @returns {Settings} */
  const usable = (given, otherwise) => ({
    level: levels.some(({ level }) => level === given?.level) ? given.level : otherwise.level,
    logic: ["simple", "both"].includes(given?.logic) ? given.logic : otherwise.logic,
    max_wait: Number.isFinite(given?.max_wait) && given.max_wait >= 0 && given.max_wait <= LONGEST_WAIT ? given.max_wait : otherwise.max_wait,
    rules: ["strict", "classic"].includes(given?.rules) ? given.rules : (otherwise.rules ?? "strict"),
  });
  /** Return the settings, with any that they leave out. @param {Settings} given @param {Settings} otherwise */
  function check(given, otherwise) {
    const whole = usable(given, otherwise);
    for (const [name, value] of Object.entries(given)) {
      if (Object(whole)[name] !== value) throw new Error(`the setting ${name} cannot be ${value}`);
    }
    return whole;
  }
  const placeOf = (/** @type {string} */ key) => ({
    pack: packs.find(({ listed }) => listed.level === key),
    level: site.levels.find(({ level }) => level === key),
  });

  // A tab comes back to its own game, even a finished one. A new visit takes up an unfinished one.
  const resumed = asRecord(inTab.get("game")) ?? lastGame();
  // The menu opens on that game's settings, unless this tab has saved others since it began.
  const latest = inTab.get("settings") ?? resumed?.settings;
  const saved = usable(inBrowser.get("settings"), first);
  const settings = usable(latest, usable({ rules: inBrowser.get("rules") }, saved));
  return { minebank, levels, settings, check, placeOf, resumed };
});

/** Return a game that was kept, unless it is damaged or the site no longer has its level.
 * @param {GameRecord | null} record */
async function restore(record) {
  if (!record) return null;
  const { minebank, placeOf } = await visit;
  const { pack, level } = placeOf(record.settings.level);
  const stage = (await pack?.load())?.stages.find(({ key }) => key === record.stage);
  if (pack ? !stage : !(record.hand || level)) return null;
  try {
    const game = new OpenGame(minebank, record, level);
    // The record holds all of its board, so a day goes on even if its file fails to load.
    if (pack && stage) await pack.boardOf(stage).catch(() => (stage.board = Object(record.hand).board));
    return { game, pack, stage };
  } catch {
    return null;
  }
}

/** Store the game. One that was only looked at overwrites nothing. */
function saveGame() {
  if (!current) return;
  const { game } = current;
  game.tick();
  // A deal arrives between moves.
  if (game.state === "playing" && !game.untouched && !game.record.stamp) keep(game.record);
  inTab.set("game", game.record);
}

/** The time is shared only now, or two tabs would answer each other's writes without end. */
function leaveGame() {
  saveGame();
  if (current) keepTime(current.game.record);
}

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {Settings} settings @param {GameRecord["hand"]} hand @param {Stage} [stage] @returns {GameRecord} */
const newRecord = (settings, hand, stage) => ({ id: newId(), settings, hand, stage: stage?.key ?? null, moves: [], seconds: 0 });

/** Whether the game stays for later when another begins. @param {string} level @param {string} [stage] */
function isKept(level, stage) {
  const record = current?.game.record;
  if (!record || record.settings.level === SHARED) return false;
  return level !== record.settings.level || (stage ?? record.stage) !== record.stage;
}

/** @param {Omit<Current, "id">} next */
function begin(next) {
  if (current) {
    leaveGame();
    current.game.close();
    const { settings, stage } = next.game.record;
    if (!isKept(settings.level, stage ?? undefined)) forget(current.game.record);
  }
  current = { ...next, id: newId() };
  const { record } = next.game;
  if (keptIn(slotFor(record))?.id === record.id && next.game.state !== "lost") inBrowser.set("last game", slotFor(record));
  // A board can be won by its start alone.
  if (next.stage && !record.moves.length) next.pack?.noteEnd(next.stage, next.game);
  chooseNext(current);
  return backEnd.view(current.id);
}

/** A new game in a pack plays the same stage again, until it is won. @param {Current} at */
function chooseNext({ game, pack, stage }) {
  if (pack && stage) pack.chosen = (game.state === "won" ? pack.after(stage) : stage)?.key ?? null;
}

/** @param {string} id */
function find(id) {
  if (current?.id !== id) throw new GameGone("that game has ended");
  return current;
}

/** Take over the moves that another tab has made. Return whether there were any. @param {Current} at */
async function catchUp(at) {
  const newer = at.game.state !== "won" && (await restore(newerThan(at.game.record)));
  if (!newer) return false;
  at.game = newer.game;
  chooseNext(at);
  return true;
}

document.addEventListener("visibilitychange", leaveGame);
addEventListener("pagehide", leaveGame);

/** @type {BackEnd} */
export const backEnd = {
  gridOf,
  async offer() {
    const { settings, levels } = await visit;
    return { settings, levels };
  },
  async save(given) {
    const visiting = await visit;
    const settings = visiting.check(given, visiting.settings);
    if (!inBrowser.set("settings", settings)) throw new Error("this browser does not let the page store anything");
    inBrowser.set("rules", null);
    inTab.set("settings", settings);
    visiting.settings = settings;
    return settings;
  },
  async resume() {
    const resumed = await restore((await visit).resumed);
    return resumed && begin(resumed);
  },
  keeps: isKept,
  async newGame(given, picked) {
    const { minebank, check, placeOf, settings: usual } = await visit;
    const settings = check(given, usual);
    // Other rules must not come back unasked at the next visit, even if nothing is saved.
    if (settings.rules !== usual.rules || inBrowser.get("rules")) inBrowser.set("rules", settings.rules);
    const { pack, level } = placeOf(settings.level);
    await pack?.load();
    const stage = pack?.stages.find(({ key }) => key === picked) ?? pack?.next;
    const kept = keptIn(slotOf(settings.level, stage?.key));
    // Asking for the level that is on the screen begins it again.
    const now = current?.game.record;
    const isAgain = stage ? kept?.id === now?.id : settings.level === now?.settings.level;
    let next = isAgain ? null : await restore(kept);
    if (!next) {
      const hand = pack && stage ? handOf(minebank, await pack.boardOf(stage)) : null;
      next = { game: new OpenGame(minebank, newRecord(settings, hand, stage), level), pack, stage };
    }
    inTab.set("settings", null);
    return begin(next);
  },
  checkShared: async (boardId) => sharedHand((await visit).minebank, boardId),
  async sharedGame(boardId, rules) {
    const { minebank, check, settings } = await visit;
    const chosen = { ...check({ ...settings, rules: rules ?? settings.rules }, settings), level: SHARED };
    return begin({ game: new OpenGame(minebank, newRecord(chosen, sharedHand(minebank, boardId))) });
  },
  async view(id) {
    const at = find(id);
    await catchUp(at);
    const { game, pack, stage } = at;
    const view = { ...(await game.view()), id };
    saveGame();
    return pack && stage ? { ...view, pack: pack.describe(stage, view, game.helped) } : view;
  },
  async move(id, move, square) {
    const at = find(id);
    // This move was meant for a board that has changed since.
    if (await catchUp(at)) return backEnd.view(id);
    const { game, pack, stage } = at;
    const made = game.record.moves.length;
    game.play(move, square);
    if (game.record.moves.length > made) {
      keep(game.record);
      // A lost level or day stays, since an undo may take it up. But no visit opens on it.
      if (game.state === "lost" && stage) inBrowser.set("last game", null);
      else if (game.state !== "playing") forget(game.record);
      if (stage) pack?.noteEnd(stage, game);
      chooseNext(at);
    }
    return backEnd.view(id);
  },
  async debrief(id) {
    return find(id).game.debrief();
  },
  async picker(level, play) {
    const { pack } = (await visit).placeOf(level);
    return pack ? pickerOf(await pack.load(), play) : null;
  },
  links: {
    to: (boardId) => `${location.origin}${location.pathname}#${withCheck(boardId)}`,
    take() {
      const boardId = location.hash.slice(1);
      // Left in the address, it would begin that board again at every reload.
      if (boardId) history.replaceState(null, "", location.pathname + location.search);
      return boardId;
    },
  },
};

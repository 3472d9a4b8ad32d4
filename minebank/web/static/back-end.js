// The back end of `minebank web`: the package, behind the interface in types.js. No server has a part.

/** @import { GameRecord } from "./open-game.js" */
/** @import { Stage } from "./pack.js" */
/** @import { BackEnd, Settings } from "./types.js" */
import { handOf, sharedHand } from "./dealer.js";
import { GameGone } from "./errors.js";
import { OpenGame } from "./open-game.js";
import { Pack } from "./pack.js";
import { pickerOf } from "./picker.js";
import { ready } from "./site.js";
import { inBrowser, inTab } from "./storage.js";

const SHARED = "shared";
const LONGEST_WAIT = 3600;

/** @typedef {{game: OpenGame, pack?: Pack, stage?: Stage}} Current */
/** @type {Current | undefined} */
let current;

/** The site, with the packs that have something to play, and the settings that this visit opens with. */
const visit = ready.then(async ({ site, minebank }) => {
  const packs = site.packs.map((listed) => new Pack(listed)).filter((pack) => !pack.isCalendar || pack.stages.length);
  const levels = [...packs.map((pack) => pack.level), ...site.levels];
  const first = { ...site.settings, level: packs[0]?.listed.level ?? site.settings.level };
  /** Storage may hold anything, such as a level that the site no longer has.
   * @param {any} given @param {Settings} otherwise @returns {Settings} */
  const usable = (given, otherwise) => ({
    level: levels.some(({ level }) => level === given?.level) ? given.level : otherwise.level,
    logic: ["simple", "both"].includes(given?.logic) ? given.logic : otherwise.logic,
    max_wait: Number.isFinite(given?.max_wait) && given.max_wait >= 0 && given.max_wait <= LONGEST_WAIT ? given.max_wait : otherwise.max_wait,
  });
  /** @param {Settings} given */
  function check(given) {
    for (const [name, value] of Object.entries(usable(given, first))) {
      if (Object(given)[name] !== value) throw new Error(`the setting ${name} cannot be ${Object(given)[name]}`);
    }
  }
  const placeOf = (/** @type {string} */ key) => ({
    pack: packs.find(({ listed }) => listed.level === key),
    level: site.levels.find(({ level }) => level === key),
  });

  /** @param {GameRecord | null} record @returns {Promise<Current | undefined>} */
  async function restore(record) {
    if (!record) return;
    const { pack, level } = placeOf(record.settings.level);
    const stage = (await pack?.load())?.stages.find(({ key }) => key === record.stage);
    if (pack && stage) await pack.boardOf(stage);
    else if (pack || !(record.hand || level)) return;
    return { game: new OpenGame(minebank, record, level), pack, stage };
  }

  // A tab comes back to its own game, even a finished one. A new visit takes up an unfinished one.
  const resumed = await restore(inTab.get("game") ?? inBrowser.get("game")).catch(() => undefined);
  // The menu opens on that game's settings, unless this tab has saved others since it began.
  const latest = inTab.get("settings") ?? resumed?.game.record.settings;
  const settings = usable(latest, usable(inBrowser.get("settings"), first));
  return { minebank, levels, settings, check, placeOf, resumed };
});

function saveGame() {
  if (!current) return;
  const { game } = current;
  game.tick();
  inTab.set("game", game.record);
  if (game.state === "playing" && !game.untouched) inBrowser.set("game", game.record);
  else forget(game);
}

/** @param {OpenGame} game */
function forget(game) {
  if (inBrowser.get("game")?.id === game.record.id) inBrowser.set("game", null);
}

/** @param {Settings} settings @param {GameRecord["hand"]} hand @param {Stage} [stage] @returns {GameRecord} */
function newRecord(settings, hand, stage) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return { id, settings, hand, stage: stage?.key ?? null, moves: [], seconds: 0 };
}

/** @param {Current} next */
function begin(next) {
  if (current) {
    current.game.close();
    forget(current.game);
  }
  current = next;
  noteProgress(next);
  return backEnd.view(next.game.record.id);
}

/** A new game in a pack plays the same stage again, until it is won. @param {Current} at */
function noteProgress({ game, pack, stage }) {
  if (!pack || !stage) return;
  if (game.state === "won") pack.noteWin(stage, game.seconds, game.hinted);
  pack.chosen = (game.state === "won" ? pack.after(stage) : stage)?.key ?? null;
}

/** @param {string} id */
function find(id) {
  if (current?.game.record.id !== id) throw new GameGone("that game has ended");
  return current;
}

document.addEventListener("visibilitychange", saveGame);
addEventListener("pagehide", saveGame);

/** @type {BackEnd} */
export const backEnd = {
  async offer() {
    const { settings, levels } = await visit;
    return { settings, levels };
  },
  async save(settings) {
    const visiting = await visit;
    visiting.check(settings);
    if (!inBrowser.set("settings", settings)) throw new Error("this browser does not let the page store anything");
    inTab.set("settings", settings);
    visiting.settings = settings;
    return settings;
  },
  async resume() {
    const { resumed } = await visit;
    return resumed ? begin(resumed) : null;
  },
  async newGame(settings) {
    const { minebank, check, placeOf } = await visit;
    check(settings);
    const { pack, level } = placeOf(settings.level);
    const stage = (await pack?.load())?.next;
    const hand = pack && stage ? handOf(minebank, await pack.boardOf(stage)) : null;
    inTab.set("settings", null);
    return begin({ game: new OpenGame(minebank, newRecord(settings, hand, stage), level), pack, stage });
  },
  async sharedGame(boardId) {
    const { minebank, settings } = await visit;
    const record = newRecord({ ...settings, level: SHARED }, sharedHand(minebank, boardId));
    return begin({ game: new OpenGame(minebank, record) });
  },
  async view(id) {
    const { game, pack, stage } = find(id);
    const view = await game.view();
    saveGame();
    return pack && stage ? { ...view, pack: pack.describe(stage, view, game.hinted) } : view;
  },
  async move(id, move, square) {
    const at = find(id);
    const before = at.game.state;
    at.game.play(move, square);
    if (before !== "won" && at.game.state === "won") noteProgress(at);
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
    to: (boardId) => `${location.origin}${location.pathname}#${boardId}`,
    take() {
      const boardId = location.hash.slice(1);
      // Left in the address, it would begin that board again at every reload.
      if (boardId) history.replaceState(null, "", location.pathname + location.search);
      return boardId;
    },
  },
};

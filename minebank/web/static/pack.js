// A campaign, a calendar or a plain pack: its stages, which of them are won, and which comes next.

/** @import { PackBoard } from "../minebank/index.js" */
/** @import { SitePack } from "./site.js" */
/** @import { View } from "./types.js" */
import { loadPack } from "../minebank/index.js";
import { addressOf } from "./site.js";
import { inBrowser } from "./storage.js";
import { count } from "./words.js";

/** A level or a day. A level's key comes from its board, so a new campaign inherits no wins.
 * @typedef {{key: string, number: number, board?: PackBoard}} Stage */
/** @typedef {{seconds?: number, star: boolean}} Win A win on a board that was replaced has no time. */

/** Return a date as the calendar's files name it, in the player's time zone. */
export const dayOf = (date = new Date()) => new Date(+date - 60_000 * date.getTimezoneOffset()).toJSON().slice(0, 10);

export const STAR_RULE = "A star takes a win within par, with no hint, no undo and no look at the solution.";

/** @param {number} seconds */
const brief = (seconds) => `${seconds.toFixed(1)}\u00a0s`;

export class Pack {
  /** @type {Stage[] | undefined} */
  #stages;
  /** @type {string | null} the stage that was played last, or after a win the one that follows */
  chosen = null;

  /** @param {SitePack} listed */
  constructor(listed) {
    this.listed = listed;
    this.isCalendar = listed.kind === "calendar";
    if (this.isCalendar) this.#stages = listed.days.map((key, at) => ({ key, number: at + 1 }));
  }

  async load() {
    if (this.#stages) return this;
    const boards = await loadPack(addressOf(this.listed.path));
    // Unless every board states its level, the stated ones could repeat the places of the rest.
    const stated = boards.flatMap(({ level }) => level ?? []);
    const numbers = stated.length === boards.length ? stated : boards.map((_, at) => at + 1);
    this.#stages ??= boards.map((board, at) => ({ key: `${board.id} ${board.start}`, number: numbers[at], board }));
    return this;
  }

  /** The stages that can be played. A day opens on its date. */
  get stages() {
    const today = dayOf();
    return (this.#stages ?? []).filter(({ key }) => !this.isCalendar || key <= today);
  }

  /** A level keeps the win and the star of a board that it replaces. @returns {Record<string, Win | undefined>} */
  get wins() {
    const wins = Object(inBrowser.get(`wins ${this.listed.level}`));
    const byId = new Map(Object.keys(wins).map((key) => [key.split(" ")[0], wins[key]]));
    for (const { key, board } of this.#stages ?? []) {
      const earlier = Array.isArray(board?.replaces) ? board.replaces.flatMap((id) => byId.get(id) ?? []) : [];
      if (earlier.length) wins[key] = { ...wins[key], star: [wins[key], ...earlier].some((win) => win?.star) };
    }
    return wins;
  }

  /** The chosen stage; or else the newest day, or the first level that is not won. */
  get next() {
    const { stages, wins } = this;
    const chosen = stages.find(({ key }) => key === this.chosen);
    return chosen ?? (this.isCalendar ? stages[stages.length - 1] : (stages.find(({ key }) => !wins[key]) ?? stages[0]));
  }

  /** @param {Stage} stage */
  async boardOf(stage) {
    stage.board ??= (await loadPack(addressOf(`${this.listed.path}/${stage.key.slice(0, 7)}.json`))).find(({ date }) => date === stage.key);
    if (!stage.board) throw new Error(`${this.listed.level} has no board for ${stage.key}`);
    return stage.board;
  }

  /** What a calendar says while it lacks today. */
  get notice() {
    return this.isCalendar && !this.listed.days.includes(dayOf()) ? "Today's board is not out yet." : undefined;
  }

  /** Return what follows a win: the next level, or the newest day that is not won. @param {Stage} stage */
  after(stage) {
    const { stages, wins } = this;
    if (this.isCalendar) return stages.filter(({ key }) => key !== stage.key && !wins[key]).pop();
    return stages[stages.indexOf(stage) + 1];
  }

  /** Keep the best of each win, old or new. @param {Record<string, Win | undefined>} added */
  addWins(added) {
    const { wins } = this;
    for (const [key, win] of Object.entries(added)) {
      const times = [win, wins[key]].flatMap((each) => each?.seconds ?? []);
      wins[key] = { ...(times.length > 0 && { seconds: Math.min(...times) }), star: Boolean(win?.star || wins[key]?.star) };
    }
    inBrowser.set(`wins ${this.listed.level}`, wins);
  }

  /** Note how a game ended. A look at the solution costs the star of the next win.
   * @param {Stage} stage @param {import("./open-game.js").OpenGame} game */
  noteEnd({ key, board }, game) {
    const seen = `seen ${this.listed.level} ${key}`;
    if (game.state === "given_up") inBrowser.set(seen, true);
    if (game.state !== "won") return;
    game.record.peeked ||= Boolean(inBrowser.get(seen));
    inBrowser.set(seen, null);
    this.addWins({ [key]: { seconds: game.seconds, star: !game.helped && game.seconds <= (board?.par_seconds ?? 0) } });
  }

  /** @param {Stage} stage @param {View} view @param {boolean} helped @returns {View["pack"]} */
  describe(stage, { state, seconds }, helped) {
    const { chapter = null, teaches = null, date = null, par_seconds: par = 0 } = stage.board ?? {};
    const [best, after] = [this.wins[stage.key]?.seconds, this.after(stage)];
    const star = seconds > par ? "" : helped ? ` ${STAR_RULE}` : " ★ A star for you!";
    const end = after ? "" : this.isCalendar ? " No other day is left to win." : " That was the last level.";
    const onwards = after && (this.isCalendar ? "Another day" : "Next level");
    return {
      level: stage.number,
      left: this.stages.length - this.stages.indexOf(stage) - 1,
      chapter,
      teaches,
      date,
      note: `Par ${brief(par)}${typeof best === "number" ? ` · Best ${brief(best)}` : ""}`,
      notice: this.notice,
      verdict: ` Par is ${brief(par)}.${star}${end}`,
      onwards: state === "won" ? onwards : "Try again",
    };
  }

  /** @returns {import("./types.js").Level} */
  get level() {
    const { level, kind, boards } = this.listed;
    const summary = this.isCalendar ? "A board a day" : count(boards, kind === "campaign" ? "level" : "board");
    return { level, name: level, summary, width: 0, height: 0, mine_count: 0, logic: "count" };
  }
}

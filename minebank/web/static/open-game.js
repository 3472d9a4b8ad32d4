// One game, from before the first click to the end. Its record is all that a later visit needs.

/** @import { Game, Hint, Minebank } from "../minebank/index.js" */
/** @import { Hand } from "./dealer.js" */
/** @import { Debrief, Move, Settings, Square, View } from "./types.js" */
import { gridOf } from "../minebank/grid.js";
import { JobFailedError } from "../minebank/index.js";
import { idOf } from "./board-id.js";
import { GAP, middleOf } from "./cells.js";
import { dealFor } from "./dealer.js";
import { debrief } from "./debrief.js";

/**
 * @typedef {object} GameRecord
 * @property {string} id
 * @property {Settings} settings
 * @property {Hand | null} hand
 * @property {string | null} stage The key of its level or day, in the pack that the settings name.
 * @property {[Move, Square?][]} moves
 * @property {number} seconds
 * @property {(number | null)[]} [times] Of the moves that a save lists, in milliseconds that count.
 * @property {number} [stamp] Grows with each change, so that the newer of two copies is known.
 * @property {boolean} [peeked] Whether it was won after a look at this level's solution.
 */

const LONGEST_POLL = 300; // milliseconds for which a view waits for a deal
const SQUARE_MOVES = ["reveal", "chord", "flag"];
const BUTTON_MOVES = ["hint", "check", "undo", "give_up"];

/** A pattern's name can give the answer away: a 1-1 settles only safe squares. @param {Hint} hint @returns {any} */
const hintView = ({ knownMines, foundMines, minesToFind, pattern, ...hint }) => ({
  ...hint,
  known_mines: knownMines,
  found_mines: foundMines,
  mines_to_find: minesToFind,
  pattern: hint.mine === null ? null : pattern,
});

export class OpenGame {
  #minebank;
  #level;
  /** @type {Game | null} */
  #game = null;
  /** @type {Promise<void> | null} */
  #dealing = null;
  #abandon = new AbortController();
  #due = 0;
  /** @type {string | null} */
  #problem = null;
  /** @type {Square | null} */
  #lastSquare = null;
  /** @type {Hint | null} a game that is over has no hint of its own */
  #winningHint = null;
  /** @type {number | null} when the clock was last read, if it runs */
  #ticked = null;

  /** @param {Minebank} minebank @param {GameRecord} record
   * @param {import("./site.js").SiteLevel} [level] what to deal, if the record has no hand */
  constructor(minebank, record, level) {
    this.#minebank = minebank;
    this.#level = level;
    this.record = record;
    record.settings.rules ??= "strict"; // 1.1.0 had no other
    if (record.hand) this.#begin(record.hand);
  }

  get state() {
    return this.#game?.state ?? (this.#dealing ? "dealing" : "ready");
  }

  get seconds() {
    return Math.round(100 * this.record.seconds) / 100;
  }

  /** Whether it had a hint, an undo or a look at the solution. */
  get helped() {
    return Boolean(this.record.peeked) || this.record.moves.some(([move]) => ["hint", "undo"].includes(move));
  }

  /** Whether a board that was not dealt for a click still awaits the first move. */
  get untouched() {
    return this.record.hand?.source === "shared" && !this.record.moves.length;
  }

  /** Bring the seconds up to date. The clock stands while the page is out of sight. */
  tick() {
    const now = performance.now();
    if (this.#ticked !== null) this.record.seconds += (now - this.#ticked) / 1000;
    this.#ticked = this.state === "playing" && !this.untouched && !document.hidden ? now : null;
  }

  /** @param {Move} move @param {Square} [square] */
  play(move, square) {
    if (SQUARE_MOVES.includes(move)) this.#grid.check("the square", square);
    else if (square || !BUTTON_MOVES.includes(move)) throw new Error(`${move} is not a move${square ? " on a square" : ""}`);
    if (this.#game && (move === "undo" ? this.#game.canUndo : this.#game.state === "playing")) {
      const made = this.#game.moveCount;
      this.#move(this.#game, move, square);
      this.record.moves.push(square ? [move, square] : [move]);
      this.tick();
      this.record.times ??= [];
      for (let at = made; at < this.#game.moveCount; at++) this.record.times[at] = Math.round(1000 * this.record.seconds);
    } else if (this.state === "ready" && this.#level && ["reveal", "hint"].includes(move)) {
      this.#deal(this.#level, square ?? middleOf(this.#hiddenRows));
    }
  }

  /** @returns {Debrief} */
  debrief() {
    if (!this.#game || this.#game.state === "playing") throw new Error("a game has its debrief only once it is over");
    const [saved, { times = [], seconds }] = [this.#game.save(), this.record];
    // A game that an earlier release began has moves with no time.
    saved.moves = saved.moves.map(([action, x, y], at) => (typeof times[at] === "number" ? [action, x, y, times[at]] : [action, x, y]));
    if ("given_up" in saved) saved.given_up = Math.round(1000 * seconds);
    try {
      const { guesses, lostBy } = debrief(this.#minebank, saved, this.#game.state === "lost");
      return { saved, guesses, lost_by: lostBy && { ...lostBy, steps: lostBy.steps.map(hintView) } };
    } catch (error) {
      if (error instanceof JobFailedError) return { saved, guesses: null, lost_by: null };
      throw error;
    }
  }

  /** Stop any deal. */
  close() {
    this.#abandon.abort();
  }

  /** @returns {Promise<View>} */
  async view() {
    if (this.#dealing) await Promise.race([this.#dealing, new Promise((done) => setTimeout(done, LONGEST_POLL))]);
    this.tick();
    const [game, level, { id, settings, hand, moves }] = [this.#game, this.#level, this.record];
    const over = game && game.state !== "playing";
    const mines = game?.board.mines.length ?? level?.mine_count ?? 0;
    const hint = game?.currentHint ?? this.#winningHint;
    return {
      id,
      settings,
      state: this.state,
      rows: game?.rows ?? this.#hiddenRows,
      ...(this.#grid.json && { grid: this.#grid.json }),
      mine_count: mines,
      mines_left: game?.minesLeft ?? mines,
      logic: level ? (level.logic ?? settings.logic) : null,
      seconds: this.seconds,
      untouched: this.untouched,
      thumb_down: game?.thumbDown ?? false,
      can_undo: game?.canUndo ?? false,
      undos: game?.undos ?? 0,
      wild_clicks_lose: game?.wildClicksLose ?? null,
      loss: game?.loss ?? null,
      ended_by: over ? (moves.at(-1)?.[0] ?? null) : null,
      last_square: this.#lastSquare,
      hint: hint ? hintView(hint) : null,
      source: hand?.source ?? null,
      pack: null,
      bbbv: hand?.bbbv ?? null,
      overdue: this.state === "dealing" && performance.now() > this.#due,
      problem: this.#problem,
      needs_guess: hand?.needsGuess ?? false,
      board_id: over ? idOf(game.board) : null,
    };
  }

  get #grid() {
    return gridOf(this.#game?.board ?? Object(this.#level));
  }

  get #hiddenRows() {
    const grid = this.#grid;
    return Array.from({ length: grid.height }, (_, y) => Array.from({ length: grid.width }, (_, x) => (grid.has(x, y) ? "#" : GAP)).join(""));
  }

  /** @param {import("./site.js").SiteLevel} level @param {Square} start */
  #deal(level, start) {
    const { settings } = this.record;
    [this.#problem, this.#due] = [null, performance.now() + 1000 * settings.max_wait];
    this.#dealing = dealFor(level, settings, start, this.#abandon.signal)
      .then((hand) => this.#begin(hand))
      .catch((error) => {
        this.#problem = error.message;
      })
      .finally(() => {
        this.#dealing = null;
      });
  }

  /** @param {Hand} hand */
  #begin(hand) {
    const game = new this.#minebank.Game(hand.board, { logic: hand.logic, rules: this.record.settings.rules });
    [this.#game, this.record.hand, this.#lastSquare] = [game, hand, hand.board.start];
    for (const [move, square] of this.record.moves) this.#move(game, move, square);
    this.tick();
  }

  /** @param {Game} game @param {Move} move @param {Square} [square] */
  #move(game, move, square) {
    const hinted = move === "hint" ? game.hint({ direct: true }) : null;
    if (game.state === "won") this.#winningHint = hinted;
    if (square) game[move === "flag" ? "toggleFlag" : move === "chord" ? "chord" : "reveal"](square);
    else if (move === "check") game.check();
    else if (move === "undo") game.undo();
    else if (move === "give_up") game.giveUp();
    // A flag may stand far from anything revealed, which is no place to come back to.
    const at = square ?? hinted?.square;
    if (at && !"#F".includes(game.rows[at[1]][at[0]])) this.#lastSquare = at;
  }
}

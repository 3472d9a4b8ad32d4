// The rules of play, which tests hold against Python's `Game` move by move.

/** @import { Engine } from "./engine.js" */
/** @import { Board, Game as Rules, GameOptions, Square } from "./index.js" */
import { around, checkSquare, grade, layoutOf, squareAt } from "./boards.js";
import { BadInputError, checkOptions, choice } from "./errors.js";
import { FLAGGED, findHint, HIDDEN, PROVED, WORDS } from "./hints.js";
import { LOGICS } from "./tables.js";

export class Game {
  #engine;
  #board;
  #mines;
  #numbers;
  #hardest;
  #words;
  #revealed;
  #flags;
  #proved;
  #hit;
  #last;
  /** @type {boolean | undefined} */
  #wildClicksLose;
  /** @type {Rules["state"]} */
  #state = "playing";
  /** @type {Rules["loss"]} */
  #loss = null;
  /** @type {Rules["currentHint"]} */
  #hint = null;
  #hintTaken = false;
  #thumbDown = false;
  #began = performance.now();
  #ended = this.#began;

  /** @param {Engine} engine @param {Board} board
   * @param {GameOptions} options */
  constructor(engine, board, options) {
    const { logic, words = {} } = checkOptions(options, ["logic", "words"]);
    const { width, height, start, layout } = layoutOf(board);
    const mines = [...layout.keys()].filter((at) => layout[at]).map((at) => squareAt(at, width));
    this.#engine = engine;
    this.#board = { ...board, width, height, start, mines };
    this.#mines = layout;
    this.#numbers = layout.map((_, at) => this.#around(at).filter((n) => layout[n]).length);
    choice("logic", logic ?? "count", Object.keys(LOGICS));
    this.#hardest = LOGICS[logic ?? "count"];
    this.#wildClicksLose = logic && this.#hardest < LOGICS.count;
    this.#words = { ...WORDS, ...checkOptions(words, Object.keys(WORDS)) };
    for (const [key, text] of Object.entries(this.#words)) {
      if (typeof text !== "string") throw new BadInputError(`the words for ${key} must be text`);
    }
    this.#revealed = new Uint8Array(layout.length);
    this.#flags = new Uint8Array(layout.length);
    this.#proved = new Uint8Array(layout.length);
    this.#hit = new Uint8Array(layout.length);
    this.#last = this.#checked(start);
    this.#open([this.#last]);
  }

  get board() {
    return this.#board;
  }

  get state() {
    return this.#state;
  }

  get loss() {
    return this.#loss;
  }

  get rows() {
    const { width, height } = this.#board;
    const marks = Array.from(this.#mines, (_, at) => this.#mark(at)).join("");
    return Array.from({ length: height }, (_, y) => marks.slice(y * width, (y + 1) * width));
  }

  get minesLeft() {
    if (this.#state === "won") return 0;
    return this.#flags.reduce((left, flag) => left - flag, this.#board.mines.length);
  }

  get seconds() {
    return ((this.#state === "playing" ? performance.now() : this.#ended) - this.#began) / 1000;
  }

  get wildClicksLose() {
    this.#wildClicksLose ??= (grade(this.#engine, this.#board)?.technique ?? "count") !== "count";
    return this.#wildClicksLose;
  }

  get thumbDown() {
    return this.#thumbDown;
  }

  get currentHint() {
    if (!this.#hint) return null;
    return structuredClone(this.#hintTaken ? this.#hint : { ...this.#hint, mine: null, reason: null });
  }

  /** @param {Square} square */
  reveal(square) {
    const at = this.#checked(square);
    if (this.#state !== "playing" || this.#revealed[at] || this.#flags[at]) return;
    this.#last = at;
    if (!this.#around(at).some((n) => this.#revealed[n]) && this.wildClicksLose) {
      this.#hit[at] = 1;
      this.#end("lost", "wild_click");
    } else this.#open([at]);
  }

  /** @param {Square} square */
  chord(square) {
    const at = this.#checked(square);
    if (this.#state !== "playing" || !this.#revealed[at]) return;
    const hidden = this.#around(at).filter((n) => !this.#revealed[n]);
    const unflagged = hidden.filter((n) => !this.#flags[n]);
    if (unflagged.length && hidden.length - unflagged.length === this.#numbers[at]) {
      this.#last = at;
      this.#open(unflagged);
    }
  }

  /** @param {Square} square */
  toggleFlag(square) {
    const at = this.#checked(square);
    if (this.#state !== "playing" || this.#revealed[at]) return;
    this.#flags[at] ^= 1;
    this.#last = at;
    // A mark stays while the player flags other squares to think it through.
    if (this.#hintTaken || `${this.#hint?.square}` === `${square}`) this.#hint = null;
    this.#thumbDown &&= this.#anyFlagWrong();
    if (this.minesLeft <= 0 && this.#mines.some((mine, n) => mine && !this.#flags[n])) {
      this.#end("lost", "flags");
    }
  }

  /** @param {{direct?: boolean}} options */
  hint(options = {}) {
    const { direct } = checkOptions(options, ["direct"]);
    if (this.#state !== "playing") return null;
    const marked = this.#hint;
    if (this.#anyFlagWrong()) {
      this.#thumbDown = true;
      this.#hint = null;
    } else if (marked && !this.#hintTaken) {
      if (marked.mine) this.toggleFlag(marked.square);
      else this.reveal(marked.square);
      this.#hint = this.#state === "playing" ? marked : null;
      this.#hintTaken = true;
      return structuredClone(marked);
    } else {
      this.#hint = this.#findHint(Boolean(direct));
      this.#hintTaken = false;
    }
    return this.currentHint;
  }

  check() {
    if (this.#state !== "playing") return;
    if (this.#thumbDown) this.#flags = this.#flags.map((flag, at) => flag & this.#mines[at]);
    this.#thumbDown = this.#anyFlagWrong();
    if (this.#thumbDown || this.#hintTaken) this.#hint = null;
  }

  giveUp() {
    if (this.#state === "playing") this.#end("given_up");
  }

  /** @param {number} at */
  #mark(at) {
    const [over, mine] = [this.#state !== "playing", this.#mines[at]];
    if (over && this.#hit[at]) return "!";
    if (this.#flags[at]) return over && !mine ? "X" : "F";
    if (over && mine) return this.#state === "won" ? "F" : "*";
    return this.#revealed[at] || this.#state === "given_up" ? this.#numbers[at] : "#";
  }

  /** @param {boolean} direct */
  #findHint(direct) {
    const { width, height, mines } = this.#board;
    const position = Int8Array.from(this.#numbers, (shows, at) => {
      if (this.#revealed[at]) return shows;
      return !this.#flags[at] ? HIDDEN : this.#proved[at] ? PROVED : FLAGGED;
    });
    const asked = { width, height, mines: mines.length, hardest: this.#hardest, direct };
    const hint = findHint(this.#engine, position, { ...asked, near: this.#last, words: this.#words });
    position.forEach((shows, at) => (this.#proved[at] |= shows === PROVED ? this.#flags[at] : 0));
    return hint;
  }

  /** @param {number[]} squares */
  #open(squares) {
    this.#hint = null;
    for (let at = squares.pop(); at !== undefined; at = squares.pop()) {
      if (this.#mines[at]) this.#hit[at] = 1;
      else if (!this.#revealed[at]) {
        [this.#revealed[at], this.#flags[at]] = [1, 0];
        if (!this.#numbers[at]) squares.push(...this.#around(at));
      }
    }
    this.#thumbDown &&= this.#anyFlagWrong();
    if (this.#hit.includes(1)) this.#end("lost", "mine");
    else if (this.#mines.every((mine, at) => mine || this.#revealed[at])) this.#end("won");
  }

  /** @param {Rules["state"]} state @param {Rules["loss"]} loss */
  #end(state, loss = null) {
    [this.#state, this.#loss, this.#ended] = [state, loss, performance.now()];
    [this.#hint, this.#thumbDown] = [null, false];
  }

  #anyFlagWrong() {
    return this.#flags.some((flag, at) => flag > this.#mines[at]);
  }

  /** @param {number} at */
  #around(at) {
    return around(at, this.#board);
  }

  /** @param {Square} square */
  #checked(square) {
    return checkSquare("the square", square, this.#board.width, this.#board.height);
  }
}

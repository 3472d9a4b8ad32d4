// The rules of play, which tests hold against Python's `Game` move by move.

/** @import { Engine } from "./engine.js" */
/** @import { Board, Game as Rules, GameOptions, SavedGame, SavedMove, Square } from "./index.js" */
import { grade, layoutOf } from "./boards.js";
import { BadInputError, checkOptions, choice } from "./errors.js";
import { squareAt } from "./grid.js";
import { FLAGGED, findHint, HIDDEN, PROVED, WORDS } from "./hints.js";
import { checkMoveCount, checkSave, FORMAT, KIND } from "./saves.js";
import { DIGITS, LOGICS } from "./tables.js";

export class Game {
  #engine;
  #board;
  #grid;
  #mines;
  #numbers;
  #rules;
  #logic;
  #hardest;
  #words;
  #revealed;
  #flags;
  #proved;
  #hit;
  #last;
  #safeLeft;
  #flagCount = 0;
  /** @type {SavedMove[]} */
  #moves = [];
  /** @type {{after: number, flags: Map<number, number>}[]} for each move that did something: the
   * squares that it touched, all hidden then, and their flags */
  #changes = [];
  #undos = 0;
  /** @type {[after: number, x: number, y: number, direct: boolean] | null} how the hint was asked for */
  #asked = null;
  #helped = false;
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
    const { logic, rules = "strict", words = {} } = checkOptions(options, ["logic", "rules", "words"]);
    const { grid, start, layout } = layoutOf(board);
    const { width, height, json } = grid;
    const mines = [...layout.keys()].filter((at) => layout[at]).map((at) => squareAt(at, width));
    this.#engine = engine;
    this.#board = { ...board, width, height, start, mines, ...(json && { grid: json }) };
    this.#grid = grid;
    this.#mines = layout;
    this.#numbers = layout.map((_, at) => this.#grid.around(at).filter((n) => layout[n]).length);
    choice("logic", logic ?? "count", Object.keys(LOGICS));
    this.#hardest = LOGICS[logic ?? "count"];
    choice("rules", rules, ["strict", "classic"]);
    this.#rules = rules;
    this.#logic = logic;
    this.#safeLeft = grid.cellCount - mines.length;
    this.#wildClicksLose = rules === "strict" && logic && this.#hardest < LOGICS.count;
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

  get rules() {
    return this.#rules;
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
    return this.#state === "won" ? 0 : this.#board.mines.length - this.#flagCount;
  }

  get moveCount() {
    return this.#moves.length;
  }

  get canUndo() {
    return ["playing", "lost"].includes(this.#state) && this.#changes.length > 0;
  }

  get undos() {
    return this.#undos;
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
    return structuredClone(this.#hintTaken ? this.#hint : { ...this.#hint, mine: null, reason: null, proof: [] });
  }

  /** @param {Square} square */
  reveal(square) {
    this.#play("reveal", square);
  }

  /** @param {Square} square */
  chord(square) {
    this.#play("chord", square);
  }

  /** @param {Square} square */
  toggleFlag(square) {
    this.#play("flag", square);
  }

  /** @param {{direct?: boolean}} options */
  hint(options = {}) {
    const { direct } = checkOptions(options, ["direct"]);
    if (this.#state !== "playing") return null;
    const marked = this.#hint;
    this.#helped = true;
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
      this.#asked = [this.#moves.length, ...this.#squareAt(this.#last), Boolean(direct)];
      this.#hint = this.#findHint(this.#last, Boolean(direct));
      this.#hintTaken = false;
    }
    return this.currentHint;
  }

  check() {
    if (this.#state !== "playing") return;
    this.#helped = true;
    for (const [at, flag] of this.#thumbDown ? this.#flags.entries() : []) {
      if (flag <= this.#mines[at]) continue;
      this.#moves.push(["flag", ...this.#squareAt(at), this.#milliseconds()]);
      this.#noteChange().set(at, 1);
      this.#setFlag(at, 0);
    }
    this.#thumbDown = this.#anyFlagWrong();
    if (this.#thumbDown || this.#hintTaken) this.#hint = null;
  }

  undo() {
    const change = this.canUndo && this.#changes.pop();
    if (!change) return;
    this.#moves.length = change.after;
    for (const [at, flag] of change.flags) {
      this.#safeLeft += this.#revealed[at];
      this.#revealed[at] = 0;
      this.#setFlag(at, flag);
    }
    this.#hit.fill(0);
    this.#proved.fill(0); // a proof may rest on a number that is hidden again
    this.#began = performance.now() - 1000 * this.seconds;
    [this.#state, this.#loss, this.#hint] = ["playing", null, null];
    this.#thumbDown &&= this.#anyFlagWrong();
    this.#undos++;
    const last = this.#moves[this.#changes.at(-1)?.after ?? -1];
    this.#last = this.#checked(last ? [last[1], last[2]] : this.#board.start);
  }

  giveUp() {
    if (this.#state === "playing") this.#end("given_up");
  }

  odds() {
    const [{ width, height, mines }, engine] = [this.#board, this.#engine];
    engine.use(this.#grid);
    engine.buffer.set(this.#numbers.map((shows, at) => (this.#revealed[at] ? shows : HIDDEN)));
    engine.call("odds", width, height, mines.length);
    const found = new Float64Array(engine.exports.memory.buffer, engine.results[0], width * height);
    const odds = [...found].map((each, at) => (this.#revealed[at] || this.#grid.isGap(at) ? null : each));
    return Array.from({ length: height }, (_, y) => odds.slice(y * width, (y + 1) * width));
  }

  /** @returns {SavedGame} */
  save() {
    checkMoveCount(this.#moves.length);
    const { width, height, start, mines } = this.#board;
    const hints = this.#helped &&
      this.#state === "playing" && {
        near: this.#squareAt(this.#last),
        proved: mines.filter((square) => this.#proved[this.#checked(square)]),
        thumb_down: this.#thumbDown,
        mark: this.#hint && this.#asked,
        taken: this.#hintTaken,
      };
    return structuredClone({
      kind: KIND,
      format: FORMAT,
      rules: this.#rules,
      ...(this.#logic && { logic: this.#logic }),
      board: { width, height, start, mines, ...(this.#grid.json && { grid: this.#grid.json }) },
      moves: this.#moves,
      ...(this.#state === "given_up" && { given_up: this.#milliseconds() }),
      ...(hints && { hints }),
      ...(this.#undos > 0 && { undos: this.#undos }),
    });
  }

  /** Called on the class that `load` gives, which knows its engine.
   * @param {SavedGame} saved @param {Pick<GameOptions, "words">} options */
  static restore(saved, options = {}) {
    const played = checkSave(saved);
    const { board, logic, rules = "classic", moves, hints, given_up: givenUp = null } = saved;
    choice("rules", rules, ["strict", "classic"]);
    /** @type {Game} */
    // biome-ignore lint/complexity/noThisInStatic: the subclass is meant
    const game = Reflect.construct(this, [board, { ...checkOptions(options, ["words"]), logic, rules }]);
    for (const square of hints?.proved ?? []) game.#proved[game.#checked(square)] = 1;
    game.#undos = saved.undos ?? 0;
    const mark = hints?.mark;
    let hint = null;
    for (let made = 0; made <= moves.length; made++) {
      if (mark?.[0] === made) hint = game.#findHint(game.#checked([mark[1], mark[2]]), mark[3]);
      if (made === moves.length) break;
      if (game.#state !== "playing") {
        throw new BadInputError(`move ${made + 1} cannot apply: the game was already ${game.#state}`);
      }
      game.#make([...moves[made]]);
    }
    if (game.#state !== "playing" && (hints || givenUp !== null)) {
      throw new BadInputError(`this saved game has ${hints ? "hints" : "given_up"}, but its moves have ${game.#state} it`);
    }
    if (hints) {
      [game.#hint, game.#hintTaken, game.#asked, game.#helped] = [hint, hints.taken, mark ? [...mark] : null, true];
      [game.#last, game.#thumbDown] = [game.#checked(hints.near), hints.thumb_down];
    }
    if (givenUp !== null) game.giveUp();
    game.#ended = performance.now();
    game.#began = game.#ended - played;
    return game;
  }

  /** @param {SavedMove[0]} action @param {Square} square */
  #play(action, square) {
    this.#checked(square);
    if (this.#state === "playing") this.#make([action, ...square, this.#milliseconds()]);
  }

  /** @param {SavedMove} move */
  #make(move) {
    this.#moves.push(move);
    const [action, x, y] = move;
    const at = this.#checked([x, y]);
    if (this.#revealed[at]) {
      if (action === "chord") this.#chord(at);
    } else if (action === "flag") this.#toggleFlag(at);
    else if (action === "reveal" && !this.#flags[at]) this.#reveal(at);
  }

  /** Note that the last move does something. Return where to put the squares that it touches. */
  #noteChange() {
    const flags = new Map();
    this.#changes.push({ after: this.#moves.length - 1, flags });
    return flags;
  }

  /** @param {number} at */
  #reveal(at) {
    const touched = this.#noteChange();
    this.#last = at;
    if (!this.#grid.around(at).some((n) => this.#revealed[n]) && this.wildClicksLose) {
      this.#hit[at] = 1;
      this.#end("lost", "wild_click");
    } else this.#open([at], touched);
  }

  /** @param {number} at */
  #chord(at) {
    const hidden = this.#grid.around(at).filter((n) => !this.#revealed[n]);
    const unflagged = hidden.filter((n) => !this.#flags[n]);
    if (unflagged.length && hidden.length - unflagged.length === this.#numbers[at]) {
      this.#last = at;
      this.#open(unflagged, this.#noteChange());
    }
  }

  /** @param {number} at */
  #toggleFlag(at) {
    this.#noteChange().set(at, this.#flags[at]);
    this.#setFlag(at, 1 - this.#flags[at]);
    this.#last = at;
    // A mark stays while the player flags other squares to think it through.
    if (this.#hintTaken || `${this.#hint?.square}` === `${this.#squareAt(at)}`) this.#hint = null;
    this.#thumbDown &&= this.#anyFlagWrong();
    if (this.#rules === "strict" && this.minesLeft <= 0 && this.#mines.some((mine, n) => mine > this.#flags[n])) {
      this.#end("lost", "flags");
    }
  }

  /** @param {number} at @param {number} flag */
  #setFlag(at, flag) {
    this.#flagCount += flag - this.#flags[at];
    this.#flags[at] = flag;
  }

  #milliseconds() {
    return Math.round(1000 * this.seconds);
  }

  /** @param {number} at */
  #squareAt(at) {
    return squareAt(at, this.#board.width);
  }

  /** @param {number} at */
  #mark(at) {
    const [over, mine] = [this.#state !== "playing", this.#mines[at]];
    if (this.#grid.isGap(at)) return " ";
    if (over && this.#hit[at]) return "!";
    if (this.#flags[at]) return over && !mine ? "X" : "F";
    if (over && mine) return this.#state === "won" ? "F" : "*";
    return this.#revealed[at] || this.#state === "given_up" ? DIGITS[this.#numbers[at]] : "#";
  }

  /** @param {number} near @param {boolean} direct */
  #findHint(near, direct) {
    const position = Int8Array.from(this.#numbers, (shows, at) => {
      if (this.#revealed[at]) return shows;
      return !this.#flags[at] ? HIDDEN : this.#proved[at] ? PROVED : FLAGGED;
    });
    const asked = { grid: this.#grid, mines: this.#board.mines.length, hardest: this.#hardest, direct };
    const hint = findHint(this.#engine, position, { ...asked, near, words: this.#words });
    position.forEach((shows, at) => (this.#proved[at] |= shows === PROVED ? this.#flags[at] : 0));
    return hint;
  }

  /** @param {number[]} squares @param {Map<number, number>} [touched] */
  #open(squares, touched) {
    const hit = squares.some((at) => this.#mines[at]);
    this.#hint = null;
    for (let at = squares.pop(); at !== undefined; at = squares.pop()) {
      if (this.#mines[at]) this.#hit[at] = 1;
      else if (!this.#revealed[at]) {
        touched?.set(at, this.#flags[at]);
        this.#revealed[at] = 1;
        this.#safeLeft--;
        this.#setFlag(at, 0);
        if (!this.#numbers[at]) squares.push(...this.#grid.around(at));
      }
    }
    this.#thumbDown &&= this.#anyFlagWrong();
    if (hit) this.#end("lost", "mine");
    else if (!this.#safeLeft) this.#end("won");
  }

  /** @param {Rules["state"]} state @param {Rules["loss"]} loss */
  #end(state, loss = null) {
    [this.#state, this.#loss, this.#ended] = [state, loss, performance.now()];
    [this.#hint, this.#thumbDown] = [null, false];
  }

  #anyFlagWrong() {
    return this.#flags.some((flag, at) => flag > this.#mines[at]);
  }

  /** @param {Square} square */
  #checked(square) {
    return this.#grid.check("the square", square);
  }
}

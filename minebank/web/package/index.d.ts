// These come from the DOM's types or from Node's, and a project may have neither.
type Global<Name extends string> = typeof globalThis extends Record<Name, { prototype: infer T }> ? T : never;
type CompiledModule = typeof globalThis extends { WebAssembly: { Module: { prototype: infer T } } } ? T : never;
export {}; // keeps those two private

/** `[x, y]`, from 0,0 at the top-left. */
export type Square = readonly [x: number, y: number];
export type Range = readonly [low: number, high: number];
export type Logic = "simple" | "pair" | "both" | "count";
export type Technique = "single" | "pair" | "search" | "count";
export type Pattern =
  | "single" | "1-1" | "1-2" | "1-2-1" | "1-2-2-1" | "1-1r" | "1-2r" | "hole"
  | "triangle" | "three" | "chain" | "count";

export type GridKind = "square" | "hex" | "triangle";

/** The keys of a tiling's file. */
export interface Tiling {
  unit?: readonly number[];
  repeat: readonly number[];
  rows: readonly (readonly (readonly (readonly number[])[])[])[];
}

/** What a board's JSON has under `grid`. The kind `drawn` has a tiling's keys too. */
export interface GridJson extends Partial<Tiling> {
  kind: GridKind | "drawn";
  wrap?: boolean;
  gaps?: readonly Square[];
}

/** The cells of a board, which are neighbours, and how to draw them. */
export interface Grid {
  readonly width: number;
  readonly height: number;
  readonly kind: GridJson["kind"];
  readonly wrap: boolean;
  /** Whether it is a full rectangle of squares that does not wrap. */
  readonly plain: boolean;
  /** Null if it is plain. */
  readonly json: GridJson | null;
  /** What a board's id takes from it. */
  readonly idText: string;
  /** The drawn lengths, across and down, after which a wrapped board repeats. */
  readonly period: readonly number[];
  /** False in a gap, and off the board. */
  has(x: number, y: number): boolean;
  /** The cells that share a corner with one, row by row. */
  neighbours(x: number, y: number): Square[];
  /** A cell's corners as they are drawn, in order around it. y grows downwards. */
  outline(x: number, y: number): Square[];
}

export function gridOf(board: Pick<Board, "width" | "height" | "grid">): Grid;

/** Any board that minebank exports. Compact files give the mines as hex. */
export interface Board {
  width: number;
  height: number;
  start: Square;
  mines: readonly Square[] | string;
  /** Left out for a plain rectangle of squares. */
  grid?: GridJson | null;
}

export interface Grades {
  technique: Technique;
  bbbv: number;
  openings: number;
  pair_rounds: number;
  search_rounds: number;
  count_rounds: number;
}

export interface Difficulty {
  tier: number;
  stalls: number;
  /** Each pattern that the board offers, with the number of stalls that do. */
  patterns: Partial<Record<Pattern, number>>;
  par_seconds: number;
  rating: number;
  /** The percentage of the safe squares that the first click reveals. */
  opened: number;
  zini: number;
  lessons: Pattern[];
}

/** A board that needs no guess, with the keys of `minebank export`'s JSON. */
export interface ProvedBoard extends Board, Grades, Partial<Difficulty> {
  mines: Square[];
  id: string;
  mine_count: number;
}

export interface DealtBoard extends ProvedBoard {
  /** False if the board came from the bank. It is not enumerable, so JSON leaves it out. */
  readonly fresh: boolean;
}

export interface Settings {
  size?: readonly [width: number, height: number];
  /** A kind, the keys of a tiling's file, or a board's `grid`, whose gaps need that board's `size`. */
  grid?: GridKind | Tiling | GridJson | null;
  /** Join opposite edges. */
  wrap?: boolean;
  /** A drawing, which gives the size: `.` or a space is a gap, and any one other mark is a cell. */
  shape?: string;
  mines?: number;
  logic?: Logic;
  bbbv?: number | Range;
  /** At least this technique, or from the first to the second. */
  needs?: Technique | readonly [Technique, Technique];
  tier?: number | Range;
  stalls?: number | Range;
  rating?: Range;
  teaches?: Pattern;
  /** The percentage of the safe squares that the first click reveals. */
  opened?: Range;
  /** Seconds, at the default pace. */
  par?: Range;
  /** Another layout of this board's grid, mines and tier, that makes a fair race with it. */
  like?: Board;
  method?: "auto" | "uniform" | "walk";
  /** Give the board its tier, stalls, patterns, par and rating, as a filter on those does. */
  rated?: boolean;
}

/** A level that `minebank web` wrote: its settings, and a chain's length or 0 for no walk. */
export interface Level extends Settings {
  proposals?: number;
}

export interface DealOptions extends Settings {
  /** A preset or a level's name, for the other options to change. The default is "expert". */
  settings?: string;
  /** A whole number below 2^53. It gives the board that Python's `deal` gives. */
  seed?: number;
  /** Seconds, after which a board is taken from `bank`. The default is 60. */
  maxWait?: number;
  bank?: Iterable<Board>;
}

export interface WorkerOptions extends DealOptions {
  signal?: Global<"AbortSignal">;
}

/** Some undecided squares, and the least and the most mines among them. */
export interface Bound {
  squares: Square[];
  least: number;
  most: number;
}

/** A step supposes its result; or its clue forces that from what is given; or its clue breaks. */
export interface ProofStep {
  kind: "suppose" | "force" | "too_many" | "too_few";
  /** How many cases it lies in. Each supposition after the first opens one of two cases. */
  depth: number;
  /** Null for a supposition, and where the total of mines breaks. */
  clue: Square | null;
  /** What it takes from earlier steps. */
  given: Bound[];
  /** Null for a break. */
  result: Bound | null;
  text: string;
}

export interface Hint {
  square: Square;
  technique: Technique;
  pattern: Pattern;
  tier: number;
  /** The revealed numbers that settle the square. */
  clues: Square[];
  /** The undecided squares that two or more of the clues touch. */
  shared: Square[];
  /** For each clue, the undecided squares that it alone touches. */
  own: Square[][];
  /** The proved mines that the clues touch. */
  knownMines: Square[];
  /** Null at a hint's first step. */
  mine: boolean | null;
  reason: string | null;
  /** For `three`, `chain` and `count`: why the opposite fails. Empty at a hint's first step. */
  proof: ProofStep[];
  /** For `count`: all the proved mines, flagged or not, and how many others there are. */
  foundMines: Square[];
  minesToFind: number | null;
}

/** Templates with parts in braces. `WORDS` has every key, in English. */
export type Words = Record<string, string>;

export interface GameOptions {
  /** What the board is known to need at most. Hints go no further. */
  logic?: Logic;
  /** `classic` is lost only by opening a mine. The default is `strict`. */
  rules?: Rules;
  /** Replaces some or all of `WORDS` in hints' reasons. */
  words?: Words;
}

export type Rules = "strict" | "classic";

export type SavedMove = [action: "reveal" | "flag" | "chord", x: number, y: number, milliseconds?: number];

/** Plain JSON, the same as Python's. It holds the mines. */
export interface SavedGame {
  kind: "minebank game";
  format: 1;
  /** `classic` if left out. */
  rules?: Rules;
  logic?: Logic;
  board: { width: number; height: number; start: Square; mines: Square[]; grid?: GridJson };
  moves: SavedMove[];
  /** When the player gave up, in milliseconds. */
  given_up?: number;
  /** How many moves were taken back. `moves` leaves them out. */
  undos?: number;
  /** What hints and checks have left in a game that goes on. */
  hints?: {
    near: Square;
    proved: Square[];
    thumb_down: boolean;
    mark: [after: number, x: number, y: number, direct: boolean] | null;
    taken: boolean;
  };
}

/** One game, which begins with the start revealed. A move that cannot apply does nothing. */
export interface Game {
  readonly board: Board & { mines: Square[] };
  readonly rules: Rules;
  readonly state: "playing" | "won" | "lost" | "given_up";
  readonly loss: "mine" | "wild_click" | "flags" | null;
  /** `rows[y][x]` is a digit, `#` or `F`; after the end also `*`, `X` (a wrong flag) or `!`.
   * A gap is a space, and 10 to 12 are `a` to `c`. */
  readonly rows: string[];
  readonly minesLeft: number;
  /** How many moves a save would list. */
  readonly moveCount: number;
  readonly canUndo: boolean;
  /** How many moves were taken back. */
  readonly undos: number;
  readonly seconds: number;
  readonly wildClicksLose: boolean;
  readonly thumbDown: boolean;
  readonly currentHint: Hint | null;
  reveal(square: Square): void;
  chord(square: Square): void;
  toggleFlag(square: Square): void;
  /** Mark a deduction; or, if one is marked, apply it. `direct` skips mines that one clue settles. */
  hint(options?: { direct?: boolean }): Hint | null;
  check(): void;
  /** Take back the last move that did something, even one that lost. The clock goes on. */
  undo(): void;
  giveUp(): void;
  /** `odds()[y][x]` is the chance of a mine by the numbers and the total, or null if revealed or a gap. */
  odds(): (number | null)[][];
  save(): SavedGame;
}

export interface Minebank {
  deal(start: Square, options?: DealOptions): DealtBoard;
  deal(start: Square, settings: string, options?: DealOptions): DealtBoard;
  /** The same deal on another thread, so that a page does not freeze. */
  dealInWorker(start: Square, options?: WorkerOptions): Promise<DealtBoard>;
  dealInWorker(start: Square, settings: string, options?: WorkerOptions): Promise<DealtBoard>;
  /** Prove and rate a board from anywhere. Returns null if it needs a guess. */
  grade(board: Board): (ProvedBoard & Difficulty) | null;
  Game: {
    new (board: Board, options?: GameOptions): Game;
    /** The game that `save` gave. Its clock goes on from the last move. */
    restore(saved: SavedGame, options?: Pick<GameOptions, "words">): Game;
  };
  /** The presets and the levels that `deal` takes by name. */
  levels: Readonly<Record<string, Level>>;
  /** How much memory the module holds now. */
  readonly memoryBytes: number;
}

export interface LoadOptions {
  /** The module's bytes or address, where a bundler has moved it. */
  wasm?: ArrayBuffer | ArrayBufferView | CompiledModule | Address;
  /** The address of `worker.js`, where a bundler has moved it. It may be on another origin. */
  worker?: Address;
  levels?: Record<string, Level>;
}

export function load(options?: LoadOptions): Promise<Minebank>;

/** A URL, or in Node a path. */
export type Address = string | Global<"URL">;

/** A board as its file states it, with the mines as pairs. `grade` proves it again. */
export interface PackBoard extends ProvedBoard {
  level?: number;
  chapter?: string;
  teaches?: Pattern | null;
  date?: string;
  /** The ids that this level had before, oldest first. */
  replaces?: string[];
}

export interface NightlyOptions {
  /** Which of a folder's several levels. */
  level?: string;
  /** Only this square's boards. A night that is split by start needs it. */
  start?: Square;
}

export interface Night {
  date: string;
  boards: PackBoard[];
}

/** Read a file of JSON or JSON Lines, compact or not. */
export function loadPack(file: Address): Promise<PackBoard[]>;
/** Read one square's boards from a folder that is split by start. */
export function loadStart(folder: Address, start: Square): Promise<PackBoard[]>;
export function loadCampaign(folder: Address): Promise<(PackBoard & Difficulty)[]>;
/** Read a date's board. The default is today, in the player's time zone. */
export function loadDaily(folder: Address, date?: string | Date): Promise<PackBoard & Difficulty>;
/** Read the live night of a folder that `minebank nightly --export json` keeps. */
export function loadNightly(folder: Address, options?: NightlyOptions): Promise<Night>;

export const WORDS: Readonly<Words>;

export class MinebankError extends Error {}
/** An argument or a file that cannot be used. */
export class BadInputError extends MinebankError {}
/** The job ran, and the answer is no. */
export class JobFailedError extends MinebankError {}

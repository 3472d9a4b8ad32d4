// What the page asks of a back end, and the data that passes between them.

/**
 * The page draws and sends moves; a back end holds the rules. back-end.js exports one as `backEnd`,
 * and no other file knows where games run. A method that fails rejects with an Error whose message
 * is fit to show. errors.js has the two failures that the page recovers from. A game's clock
 * stands while the page is out of sight; the page asks for a view as it goes, and as it comes back.
 *
 * @typedef {object} BackEnd
 * @property {() => Promise<Offer>} offer The levels, and the settings to open with.
 * @property {(settings: Settings) => Promise<Settings>} save Store settings. Returns what the next
 *   visit will open with, which differs if the level cannot be stored.
 * @property {() => Promise<View | null>} resume The game that this tab last began, if it is kept.
 * @property {(settings: Settings, stage?: string) => Promise<View>} newGame A game that awaits its
 *   first click, or the one that is kept for that level. A stage comes from the picker.
 * @property {(level: string, stage?: string) => boolean} [keeps] Whether the game on the screen is
 *   kept for later, if that one begins.
 * @property {(boardId: string, rules?: Settings["rules"]) => Promise<View>} sharedGame A game on the
 *   board with this ID or link.
 * @property {(boardId: string) => Promise<unknown>} [checkShared] Fails as that would, but ends no game.
 * @property {(id: string) => Promise<View>} view A game as it is now. The page asks again at once
 *   while the state is `dealing`, so in that state wait a moment for the board before answering.
 * @property {(id: string, move: Move, square?: Square) => Promise<View | null>} move Make a move.
 *   Hints are direct ones. Null, after a short wait, means that hints are not ready: ask again.
 * @property {(id: string) => Promise<Debrief>} debrief How a game that is over was played.
 * @property {(level: string, play: (stage: string) => void) => Promise<HTMLElement | null>} [picker]
 *   For a level that is a pack, what the menu shows to pick a board from it. `play` begins it.
 * @property {{to: (boardId: string) => string, take: () => string}} [links] Where boards are shared
 *   by link: a board's link, and the ID in the page's own address, which is given only once.
 * @property {typeof import("../minebank/index.js").gridOf} [gridOf] The package's, if any view has a `grid`.
 */

/** @typedef {import("../minebank/index.js").Grid} Grid */
/** @typedef {import("../minebank/index.js").GridJson} GridJson */
/** @typedef {readonly [x: number, y: number]} Square */
/** @typedef {"reveal" | "chord" | "flag" | "hint" | "check" | "undo" | "give_up"} Move */
/** @typedef {{level: string, logic: string, max_wait: number, rules?: "strict" | "classic"}} Settings */
/** @typedef {{settings: Settings, levels: Level[]}} Offer */

/**
 * @typedef {object} Level
 * @property {string} level The key that settings name it by.
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {GridJson} [grid] Left out for a plain rectangle of squares.
 * @property {number} mine_count
 * @property {string | null} logic Null where the player chooses.
 * @property {string} [summary] What a pack says in place of its size.
 */

/** @typedef {{squares: Square[], least: number, most: number}} Bound */

/**
 * @typedef {object} Hint
 * @property {Square} square
 * @property {"single" | "pair" | "search" | "count"} technique
 * @property {string | null} pattern Null until the second step.
 * @property {Square[]} clues
 * @property {Square[]} known_mines The proved mines that it leans on, flagged or not.
 * @property {Square[]} found_mines For a count, all the proved mines.
 * @property {number | null} mines_to_find For a count, how many others there are.
 * @property {{kind: string, depth: number, clue: Square | null, given: Bound[], result: Bound | null, text: string}[]} proof
 * @property {boolean | null} mine Null until the second step.
 * @property {string | null} reason Null until the second step. It writes squares as (x,y).
 */

/**
 * A game's place in its pack. The last four are words, from a back end that keeps progress.
 *
 * @typedef {object} Place
 * @property {number} level
 * @property {number} left
 * @property {string | null} chapter
 * @property {string | null} teaches
 * @property {string | null} date
 * @property {string} [note] For the footer.
 * @property {string} [notice] For the message, before the first move.
 * @property {string} [verdict] What follows the time, after a win.
 * @property {string} [onwards] The name of a button for the next game, once this one is over.
 */

/**
 * All that the player may know of a game. docs/play.md describes each key.
 *
 * @typedef {object} View
 * @property {string} id
 * @property {Settings} settings
 * @property {"ready" | "dealing" | "playing" | "won" | "lost" | "given_up"} state
 * @property {string[]} rows
 * @property {GridJson} [grid] Left out for a plain rectangle of squares.
 * @property {number} mine_count
 * @property {number} mines_left
 * @property {string | null} logic
 * @property {number} seconds
 * @property {boolean} untouched The clock waits for the first move, and there is nothing to lose.
 * @property {boolean} thumb_down
 * @property {boolean} [can_undo]
 * @property {number} [undos]
 * @property {boolean | null} wild_clicks_lose
 * @property {"mine" | "wild_click" | "flags" | null} loss
 * @property {Move | null} ended_by
 * @property {Square | null} last_square
 * @property {Hint | null} hint
 * @property {"fresh" | "bank" | "shared" | null} source
 * @property {Place | null} pack
 * @property {number | null} bbbv
 * @property {boolean} overdue
 * @property {string | null} problem
 * @property {boolean} needs_guess
 * @property {string | null} board_id
 */

/**
 * @typedef {object} Debrief
 * @property {object} saved The game as a file for `minebank review`.
 * @property {number | null} guesses The moves that were not sure. Null if that is too hard to tell.
 * @property {LastTurn | null} lost_by
 */

/**
 * How things stood before the move that lost.
 *
 * @typedef {object} LastTurn
 * @property {Square} square The riskiest that it opened, or else the one that it flagged.
 * @property {string | null} verdict Like the risk, null for a flag.
 * @property {number | null} risk
 * @property {string[]} rows As a view had them.
 * @property {Square[]} safe The squares that were sure to be safe.
 * @property {Hint[]} steps Why one of them was, and why the square was a mine if that was simple.
 */

export {};

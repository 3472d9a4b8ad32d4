// The failures of a back end that the page recovers from.

/** The back end no longer has this game, as after a restart. */
export class GameGone extends Error {}

/** The back end does not answer, and may later. */
export class NoAnswer extends Error {}

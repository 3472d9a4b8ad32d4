// Uses the JavaScript package's grids, saved games, odds and undo. Returns what it got.

const BRICKS = {
  repeat: [2, 2],
  rows: [
    [[[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [0, 1]]],
    [[[1, 1], [2, 1], [3, 1], [3, 2], [2, 2], [1, 2]]],
  ],
};
const DEALS = [
  { grid: "hex", size: [8, 8], mines: 12, tier: [2, 3] },
  { grid: "triangle", wrap: true, size: [10, 6], mines: 9 },
  { grid: BRICKS, size: [8, 8], mines: 14, method: "walk" },
  { shape: ".#####.\n#######\n#######\n#######\n#######\n.#####.", mines: 6 },
  { settings: "easy", par: [3, 4], opened: [20, 60] },
];

export async function use({ load, gridOf }) {
  const { deal, Game } = await load();
  const boards = DEALS.map((options) => deal([3, 3], { ...options, seed: 12, maxWait: 280 }));
  const game = new Game(boards[0], { rules: "classic" });
  game.toggleFlag(boards[0].mines[0]);
  game.reveal(boards[0].mines[1]);
  game.undo();
  const saved = game.save();
  const again = Game.restore(saved);
  const grids = boards.map(gridOf).map((grid) => ({
    ...Object.fromEntries(["width", "height", "kind", "wrap", "plain", "json", "idText", "period"].map((key) => [key, grid[key]])),
    corner: [grid.has(0, 0), grid.neighbours(1, 0), grid.outline(1, 0)],
  }));
  return {
    boards,
    grids,
    like: deal([3, 3], { like: boards[3], seed: 12, maxWait: 280 }).id,
    saved: { ...saved, moves: saved.moves.map((move) => move.slice(0, 3)) },
    restored: Object.fromEntries(["rows", "rules", "state", "canUndo", "undos"].map((key) => [key, again[key]])),
    odds: again.odds().map((row) => row.map((each) => each?.toFixed(6) ?? null)),
  };
}

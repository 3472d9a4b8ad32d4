// Uses each name and option of the JavaScript package, as a front end does. Returns what it got.

import { readFile } from "node:fs/promises";

const DEALS = [
  {},
  { settings: "easy", logic: "simple", method: "uniform", maxWait: 280 },
  { settings: "normal", bbbv: [50, 60], needs: ["pair", "search"], rated: true },
  { settings: "easy", tier: [2, 3], stalls: 2, rating: [25, 45.5] },
  { size: [9, 9], mines: 14, logic: "count", needs: "count" },
  { size: [9, 9], mines: 22, method: "walk" },
  { settings: "normal", teaches: "1-2-1" },
  { settings: "own" },
];
const VIEW = ["board", "state", "loss", "rows", "minesLeft", "wildClicksLose", "thumbDown", "currentHint"];

const viewOf = (game) => Object.fromEntries([...VIEW.map((key) => [key, game[key]]), ["seconds", typeof game.seconds]]);

function play({ Game }, board, words) {
  const [mine, other] = board.mines;
  const ended = (move) => {
    const game = new Game(board, { words });
    move(game);
    return viewOf(game);
  };
  const game = new Game(board, { logic: "both", words });
  const hints = [];
  while (game.state === "playing") hints.push(game.hint({ direct: true }));
  return {
    hints,
    won: viewOf(game),
    hinted: ended((one) => one.hint()),
    flagged: ended((one) => [one.toggleFlag(mine), one.chord(board.start), one.check()]),
    lost: ended((one) => one.reveal(other)),
    givenUp: ended((one) => one.giveUp()),
  };
}

export async function use(exported) {
  const wasm = await readFile("game/minebank/minebank.wasm");
  const minebank = await exported.load({ wasm, levels: { own: { size: [7, 7], mines: 8, proposals: 0 } } });
  const dealt = DEALS.map((options) => minebank.deal([3, 3], { ...options, seed: 12 }));
  const compact = JSON.parse(await readFile("exports/compact.json"));
  // Each template becomes its key and its parts, so that the English is free to change.
  const partsOf = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();
  const words = Object.fromEntries(Object.entries(exported.WORDS).map(([key, text]) => [key, `${key}(${partsOf(text)})`]));
  const { signal } = new AbortController();
  const thrown = async (call) => {
    const error = await (async () => call())().catch((caught) => caught);
    return ["MinebankError", "BadInputError", "JobFailedError"].filter((name) => error instanceof exported[name]);
  };
  return {
    names: Object.fromEntries(Object.entries({ ...exported, ...minebank }).map(([name, one]) => [name, typeof one])),
    words,
    levels: minebank.levels,
    deal: dealt.map((board) => ({ ...board, fresh: board.fresh })),
    fromBank: minebank.deal([0, 0], "easy", { maxWait: 0, bank: compact, seed: 12 }),
    dealInWorker: await minebank.dealInWorker([3, 3], "easy", { seed: 12, signal }),
    grade: [...compact, { width: 4, height: 2, start: [0, 0], mines: [[3, 0]] }].map(minebank.grade),
    Game: play(minebank, dealt[3], words),
    loadPack: await Promise.all(["pack.jsonl", "compact.json", "rated.json"].map((name) => exported.loadPack(`exports/${name}`))),
    loadStart: await exported.loadStart("exports/split", [4, 4]),
    loadCampaign: await exported.loadCampaign("paced"),
    loadDaily: await exported.loadDaily("calendar", "2021-03-06"),
    loadNightly: await exported.loadNightly("levels", { level: "rated", start: [3, 3] }),
    errors: [
      await thrown(() => minebank.deal([99, 0])),
      await thrown(() => minebank.deal([0, 0], { maxWait: 0, bank: [] })),
    ],
  };
}

// Written by `make wasm` from the Python source.
export const TECHNIQUES = [
 "single",
 "pair",
 "search",
 "count"
];
export const LOGICS = {
 "simple": 0,
 "pair": 1,
 "both": 2,
 "count": 3
};
export const PATTERNS = [
 {
  "name": "single",
  "tier": 1,
  "technique": 0
 },
 {
  "name": "1-1",
  "tier": 2,
  "technique": 1
 },
 {
  "name": "1-2",
  "tier": 2,
  "technique": 1
 },
 {
  "name": "1-2-1",
  "tier": 2,
  "technique": 1
 },
 {
  "name": "1-2-2-1",
  "tier": 2,
  "technique": 1
 },
 {
  "name": "1-1r",
  "tier": 3,
  "technique": 1
 },
 {
  "name": "1-2r",
  "tier": 3,
  "technique": 1
 },
 {
  "name": "hole",
  "tier": 3,
  "technique": 1
 },
 {
  "name": "triangle",
  "tier": 4,
  "technique": 1
 },
 {
  "name": "three",
  "tier": 4,
  "technique": 2
 },
 {
  "name": "chain",
  "tier": 5,
  "technique": 2
 },
 {
  "name": "count",
  "tier": 5,
  "technique": 3
 }
];
export const KINDS = [
 [
  1,
  0
 ],
 [
  2,
  1
 ],
 [
  3,
  1
 ],
 [
  4,
  1
 ],
 [
  4,
  2
 ],
 [
  5,
  2
 ],
 [
  5,
  3
 ]
];
export const LIMITS = {
 "sides": [
  3,
  64
 ],
 "side": 255,
 "bbbv": 65535,
 "named": 8
};
export const PRESETS = {
 "easy": {
  "size": [
   8,
   8
  ],
  "mines": 10,
  "logic": "both"
 },
 "normal": {
  "size": [
   16,
   16
  ],
  "mines": 40,
  "logic": "both"
 },
 "expert": {
  "size": [
   30,
   16
  ],
  "mines": 99,
  "logic": "both"
 },
 "evil": {
  "size": [
   30,
   20
  ],
  "mines": 130,
  "logic": "both"
 }
};
export const PILOT = {
 "seed": 9007199254740992,
 "candidates": 200000,
 "hits": 20,
 "starts": 8,
 "chains": 8,
 "movedShare": 0.95,
 "margin": 1.5,
 "proposalsPerMine": [
  8,
  400
 ],
 "leastProposals": 1000,
 "leastTries": 4,
 "outOfReach": 0.05,
 "farFromDifficulty": 1000,
 "effort": [
  2000,
  100
 ],
 "affordable": 4000000,
 "workUnit": 32000,
 "leastToGiveUp": 32,
 "ratingCost": 8
};
export const WORDS = {
 "sentence": "By {pattern}: {why}, so {square} is {verdict}.",
 "safe": "safe",
 "single": "a single clue",
 "1-1": "the 1-1 pattern",
 "1-2": "the 1-2 pattern",
 "1-2-1": "the 1-2-1 pattern",
 "1-2-2-1": "the 1-2-2-1 pattern",
 "1-1r": "the 1-1r pattern, a reduced 1-1",
 "1-2r": "the 1-2r pattern, a reduced 1-2",
 "hole": "the hole pattern",
 "triangle": "the triangle pattern",
 "three": "three clues together",
 "chain": "a chain of clues",
 "count": "the {mine} count",
 "zero": "{clue} shows 0",
 "full_one": "{clue} shows {number} and already touches the {mine} at {known}",
 "full": "{clue} shows {number} and already touches the {mines} at {known}",
 "no_choice_one": "{clue} shows {number} and its only unopened neighbour is {hidden}",
 "no_choice": "{clue} shows {number} and its only unopened neighbours are {hidden}",
 "pair_mine": "{clue} needs {need}, but {other} allows only {allowed} among {shared}, which leaves just {own}",
 "pair_inside": "{other} needs {other_need} among {shared}, which is all that {clue} {needs}",
 "pair_overlap": "{other} needs {other_need} and at least {least} of them must lie among {shared}, which is all that {clue} {needs}",
 "needs": "needs",
 "still_needs": "still needs",
 "amount_one": "1 {mine}",
 "amount": "{count} {mines}",
 "amount_more_one": "1 more {mine}",
 "amount_more": "{count} more {mines}",
 "run_121": "the {mines} of {clues} can only lie beside the two 1s",
 "run_1221": "the {mines} of {clues} can only lie beside the two 2s",
 "search_mine": "the numbers at {clues} cannot all be met without {a_mine} at {square}",
 "search_safe": "the numbers at {clues} cannot all be met with {a_mine} at {square}",
 "none_left": "no {mines} are left to find",
 "all_left": "there are just as many undecided squares as {mines} left to find",
 "count_mine": "exactly {left}, and that total cannot fit {numbers} without {a_mine} at {square}",
 "count_safe": "exactly {left}, and that total cannot fit {numbers} with {a_mine} at {square}",
 "count_far": "only {left}, and that many must lie around {numbers}",
 "left_one": "1 {mine} is left to find",
 "left": "{count} {mines} are left to find",
 "numbers_one": "the number at {clues}",
 "numbers": "the numbers at {clues}",
 "and": "{first} and {last}",
 "more": "{count} more"
};

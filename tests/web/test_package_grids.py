"""On any grid, the package has Python's neighbours, deals, grades, games and refusals."""

import json
import random
from dataclasses import asdict

import numpy as np
from node import PACKAGE, in_node
from tilings import OCTAGONS, RING, SQUARES, cells

import minebank
from minebank import BadInputError, Board, Grid
from minebank.api.banks import proved_board
from minebank.engine.grids.symmetries import symmetries
from minebank.pipeline.generation.deal import deal
from minebank.pipeline.generation.plan import Plan, recipe_for
from minebank.pipeline.settings.grids import grid_table
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.shape import parse_shape

FLOWER = Grid(5, 5, "hex", gaps=[(0, 0), (4, 0), (4, 1), (4, 3), (0, 4), (4, 4)])
TORUS, HEX, TRIANGLES = Grid(7, 7, wrap=True), Grid(8, 8, "hex"), Grid(10, 6, "triangle", True)
SHAPE = Grid(8, 8, "hex", True, [(1, 0), (7, 3), (4, 4), (5, 4), (4, 5), (2, 7)])
GRIDS = [TORUS, HEX, TRIANGLES, RING, Grid(10, 5, OCTAGONS), SHAPE]
BOX = [[0, 0], [2, 0], [2, 2], [0, 2]]

REFUSAL = """
    const refusal = (act) => {
      try { act(); } catch (error) { return error.name === "BadInputError" && error.message; }
    };
"""


def plainly(value):
    return json.loads(json.dumps(value))


def described(grid):
    return {"width": grid.width, "height": grid.height, "grid": grid.as_json()}


def as_json(board):
    return described(board.grid) | {"start": board.start, "mines": board.mines}


def options_of(grid):
    return ({} if grid.gaps else {"size": grid.size}) | grid_table(grid)


def in_python(start, options):
    """`minebank.deal` takes a method from a file alone."""
    return proved_board(deal(load_settings(**options, start=[start]), start, 280, lambda: None).row)


def test_neighbours_outlines_and_symmetries_are_pythons():
    band = Grid(4, 6, wrap=True, gaps=[(x, y) for x in range(4) for y in (4, 5)])
    grids = [*GRIDS, FLOWER, band, Grid(5, 5), Grid(6, 4), Grid(5, 5, SQUARES | {"unit": [1, 2]})]
    body = """
        const { symmetries } = await import(data.module);
        return data.grids.map(exported.gridOf).map((grid) => {
          const places = [...Array(grid.width * grid.height).keys()];
          const squares = places.map((at) => [at % grid.width, Math.floor(at / grid.width)]);
          return [
            grid.json,
            squares.map((at) => [grid.has(...at), grid.neighbours(...at), grid.outline(...at)]),
            symmetries(grid).map((to) => places.map((at) => to.get(at) ?? at)),
          ];
        });
    """
    data = {"grids": list(map(described, grids)), "module": (PACKAGE / "symmetries.js").as_uri()}
    for grid, (stored, facts, moves) in zip(grids, in_node(body, data), strict=True):
        squares = [(x, y) for y, x in np.ndindex(grid.cells.shape)]
        ours = [[at not in grid.gaps, grid.neighbours(at), grid.outline(at)] for at in squares]
        assert [stored, facts] == plainly([grid.as_json(), ours])
        assert set(map(tuple, moves)) == set(map(tuple, symmetries(grid).tolist()))


def test_deals_of_many_grids_take_turns_and_are_pythons():
    like = in_python((2, 2), options_of(FLOWER) | {"mines": 3, "seed": 1}).as_json()
    settings = [
        *(options_of(grid) | {"mines": grid.cell_count // 6} for grid in [*GRIDS, Grid(8, 8)]),
        options_of(HEX) | {"mines": 14, "tier": (2, 3), "bbbv": (10, 30)},
        options_of(HEX) | {"mines": 22, "method": "walk"},
        options_of(TORUS) | {"mines": 10, "teaches": "1-2-1"},
        options_of(TORUS) | {"mines": 12, "needs": "count"},
        options_of(RING) | {"mines": 16, "opened": (20, 60), "par": (5, 40), "stalls": (1, 5)},
        options_of(RING) | {"mines": 24, "method": "walk", "logic": "pair"},
        options_of(FLOWER) | {"mines": 3, "rating": (0, 30)},
        {"like": like},
    ]
    asked = [((2, 2), each | {"seed": seed}) for seed in range(4) for each in settings]
    body = """
        const here = data.map((click) => minebank.deal(...click));
        return [here, await minebank.dealInWorker(...data[4]), minebank.grade(here.at(-1))];
    """
    boards, from_worker, graded = in_node(body, asked)
    assert boards == [in_python(*click).as_json() for click in asked]
    assert (from_worker, graded) == (boards[4], boards[-1])


def test_a_deal_gives_up_when_python_does():
    asked = [
        load_settings(grid=grid, mines=20, tier=tier)
        for grid in (HEX, RING, Grid(20, 20, wrap=True), Grid(40, 8, "triangle"))
        for tier in (None, 3)
    ]
    plans = [Plan(each, recipe_for(each, 0, length)) for each in asked for length in (None, 1100)]
    body = """
        const { limitOf } = await import(data.module);
        return data.plans.map(([board, needsRater, proposals]) =>
          limitOf({ grid: exported.gridOf(board), mines: 20, needsRater }, proposals ?? 0));
    """
    told = [
        [described(p.recipe.grid), bool(p.recipe.difficulty), p.recipe.proposals] for p in plans
    ]
    limits = in_node(body, {"plans": told, "module": (PACKAGE / "plan.js").as_uri()})
    assert limits == [plan.budget.give_up_after + plan.work_unit for plan in plans]


def test_a_levels_stored_grid_deals_and_can_be_changed_key_by_key():
    level = {"size": RING.size, "mines": 20, "grid": RING.as_json()}
    changes = [{}, {"wrap": True}, {"grid": "hex"}, {"shape": "#####.\n" * 7, "mines": 4}]
    body = """
        const { deal } = await exported.load({ levels: { ring: data.level } });
        return data.changes.map((changes) => deal([1, 1], "ring", { ...changes, seed: 3 }));
    """
    stated = options_of(RING) | {"mines": 20, "seed": 3}
    expected = [in_python((1, 1), stated | each).as_json() for each in changes]
    assert in_node(body, {"level": level, "changes": changes}) == expected


def test_a_pack_keeps_its_grids_and_a_pick_keeps_to_one(tmp_path):
    grids = [HEX, Grid(8, 8), Grid(8, 8, "hex", True), Grid(8, 8, gaps=[(0, 0)])]
    asked = [options_of(grid) | {"mines": 9, "seed": 1} for grid in grids]
    boards = [in_python((3, 3), each) for each in asked]
    stored = [
        each.as_json() | {"mines": np.packbits(each.layout).tobytes().hex()} for each in boards
    ]
    (file := tmp_path / "pack.json").write_text(json.dumps(stored))
    body = """
        const bank = await exported.loadPack(data.file);
        return [bank, data.asked.map((one) => minebank.deal([3, 3], { ...one, maxWait: 0, bank }))];
    """
    loaded, picked = in_node(body, {"file": str(file), "asked": asked})
    assert loaded == [board.as_json() for board in boards]
    assert [board["id"] for board in picked] == [board.id for board in boards]


def play(board, draw):
    """Return moves that are mostly hints, and what followed each."""
    game, moves, states = minebank.Game(board, rules="classic"), [], []
    while game.state == "playing" and len(moves) < 150:
        square = draw.choice(sorted(cells(board.grid)))
        move = draw.choice(["hint"] * 20 + ["chord"] * 5 + ["toggle_flag", "check", "undo"])
        move = "reveal" if draw.random() < 0.005 else "check" if game.thumb_down else move
        given = [square] * (move in ("chord", "toggle_flag", "reveal"))
        hint = game.hint(direct=True) if move == "hint" else getattr(game, move)(*given)
        moves.append([move.replace("_f", "F"), *given, *[{"direct": True}] * (move == "hint")])
        states.append([hint and asdict(hint), game.rows, game.state, game.mines_left])
        if len(moves) == 1:
            odds = game.odds()
    return moves, states, odds, game


def test_games_on_many_grids_take_turns_and_go_as_pythons():
    settings = [
        *(options_of(grid) | {"mines": grid.cell_count // 5, "tier": (2, 5)} for grid in GRIDS),
        *(options_of(TORUS) | {"mines": 10, "teaches": name} for name in ("1-2-1", "1-2-2-1")),
        options_of(TRIANGLES) | {"mines": 14, "needs": "count"},
        {"size": (7, 7), "mines": 10},
    ]
    draw = random.Random(1)
    boards = [in_python((2, 2), each | {"seed": seed}) for each in settings for seed in range(3)]
    played = [play(board, draw) for board in boards]
    body = """
        const snake = ([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value];
        const games = data.map(({ board }) => new minebank.Game(board, { rules: "classic" }));
        const [states, odds] = [games.map(() => []), []];
        for (let turn = 0; turn < 150; turn++) {
          for (const [n, game] of games.entries()) {
            if (turn >= data[n].moves.length) continue;
            const [move, given] = data[n].moves[turn];
            const hint = game[move](given);
            const told = hint && Object.fromEntries(Object.entries(hint).map(snake));
            states[n].push([told ?? null, game.rows, game.state, game.minesLeft]);
            if (turn === 0) odds[n] = game.odds();
          }
        }
        const restored = data.map(({ saved }) => minebank.Game.restore(saved).rows);
        return games.map((game, n) => [states[n], odds[n], game.save(), restored[n]]);
    """
    games = [
        {"board": as_json(game.board), "moves": moves, "saved": game.save()}
        for moves, _, _, game in played
    ]
    for (_, states, odds, game), theirs in zip(played, in_node(body, games), strict=True):
        assert theirs[0] == plainly(states)
        np.testing.assert_allclose(np.array(theirs[1], float), np.array(odds, float), atol=1e-12)
        assert minebank.Game.restore(theirs[2]).rows == theirs[3] == game.rows
    hints = [state[0] for _, states, _, _ in played for state in states if state[0]]
    assert {"1-2-1", "1-2-2-1", "three", "count"} <= {hint["pattern"] for hint in hints}


def test_numbers_past_nine_are_letters_and_a_guess_is_not_graded():
    grid = Grid(12, 6, "triangle", gaps=[(11, 5)])
    boards = [
        Board.from_mines(12, 6, grid.neighbours((5, 3))[:n], (0, 0), grid=grid) for n in (10, 12)
    ]
    body = """
        return data.map((board) => {
          const game = new minebank.Game(board);
          game.giveUp();
          return [game.rows[3][5], game.rows[5][11], minebank.grade(board)?.technique ?? "guess"];
        });
    """
    expected = [[n, " ", minebank.grade(b).technique] for n, b in zip("ac", boards, strict=True)]
    assert in_node(body, list(map(as_json, boards))) == expected


def random_tiling(draw):
    def cell():
        return [[draw.randrange(4), draw.randrange(4)] for _ in range(draw.choice([3, 3, 4]))]

    rows = [[cell() for _ in range(draw.choice([1, 1, 2]))]]
    heights = [y for _, y in rows[0][0]]
    repeat = [draw.randint(1, 3), max(max(heights) - min(heights), 1)]
    return {"kind": "drawn", "repeat": repeat, "rows": rows}


def test_a_bad_grid_is_refused_in_pythons_words():
    fan = [[[1, 1], a, b] for a, b in zip(BOX, BOX[1:] + BOX[:1], strict=True)]
    draw = random.Random(1)
    drawn = [
        *({"rows": [block]} for block in (fan, [BOX] * 65, [BOX[:2]], [[*BOX, [0.5, 1]]], [])),
        *({"rows": [[BOX]]} | key for key in ({"unit": [0, 1]}, {"repeat": [0, 2]}, {"twist": 1})),
    ]
    stored = [
        *({"kind": "drawn", "repeat": [2, 2]} | keys for keys in drawn),
        *(random_tiling(draw) for _ in range(300)),
        *({"kind": kind, "wrap": True} for kind in ("hex", "triangle", "penrose")),
        *[{"wrap": "yes"}, {"gaps": 1}, {"twist": 1}, {"gaps": sorted(cells(Grid(4, 5)))}, "hex"],
    ]
    sized = [(4, 5, each) for each in stored]
    sized += [(2, 8, {"wrap": True}), (65, 8, {"kind": "hex", "gaps": [[0, 0]]})]
    body = "return data.map(([width, height, grid]) => "
    body += "refusal(() => exported.gridOf({ width, height, grid })) ?? '');"

    def refusal(given):
        try:
            Grid.from_json(*given)
        except BadInputError as error:
            return str(error)
        return ""

    def letters(message):
        return [each for each in message if each not in "'\" "]

    theirs = in_node(REFUSAL + body, sized)
    assert list(map(letters, theirs)) == [letters(refusal(given)) for given in sized]
    assert 10 < theirs.count("") < 200


def test_a_shape_is_read_as_python_reads_it():
    texts = ["\r\n x.x \r\n\r\nxxx\r\n\r\n", "❤️.❤️\n❤️\xa0❤\n", "🟥🟥\n.🟥", "e\u0301é\n..\n"]
    body = "const { parseShape } = await import(data.module); return data.texts.map(parseShape);"
    theirs = in_node(body, {"texts": texts, "module": (PACKAGE / "shape.js").as_uri()})
    assert theirs == plainly([parse_shape(text)._asdict() for text in texts])


def test_bad_settings_and_boards_name_their_cause():
    ring, board = options_of(RING) | {"mines": 9}, described(RING) | {"start": [0, 0], "mines": []}
    deals = [
        ([5, 5], ring, "start 5,5 is in a gap"),
        ([0, 0], ring | {"mines": 125}, "room for 124"),
        ([0, 0], ring | {"size": [9, 9]}, "shape is 12x12, but the size is 9x9"),
        ([0, 0], {"shape": "##.##\n" * 4, "mines": 1}, "from 0,0 to 3,0"),
        ([0, 0], {"shape": "heart.txt"}, "the drawing itself"),
        ([0, 0], {"shape": "###\n#x#\n"}, "line 2, column 2"),
        ([0, 0], {"shape": "###\n#\t#\n"}, "tab"),
        ([0, 0], {"shape": "#\n" * 65}, "1x65"),
        ([0, 0], {"shape": "...\n"}, "no cell"),
        ([0, 0], {"grid": "hex.toml"}, "unknown grid"),
        ([0, 0], {"grid": SQUARES | {"wrap": True}}, 'no key "wrap"'),
        ([0, 0], {"grid": RING.as_json()}, "size"),
        ([0, 0], {"grid": HEX.as_json(), "wrap": True}, "contradicts"),
        ([0, 0], {"grid": "hex", "teaches": "1-2-1"}, "square grid alone"),
        ([0, 0], {"wrap": 1}, "true or false"),
        ([0, 0], {"like": board | {"mines": [[11, 11]]}, "grid": "hex"}, "12x12 with 16 gaps"),
    ]
    boards = [
        (board | {"start": [4, 4]}, "start 4,4 is in a gap"),
        (board | {"mines": [[4, 4]]}, "mine 4,4 is in a gap"),
        (board | {"mines": "0" * 13 + "8" + "0" * 22}, "mine 4,4 is in a gap"),
        (board, "square 7,7 is in a gap"),
    ]
    body = """return [
        ...data.deals.map(([start, options]) => refusal(() => minebank.deal(start, options))),
        ...data.boards.map(([board]) => refusal(() => new minebank.Game(board).reveal([7, 7]))),
    ];"""
    refusals = in_node(REFUSAL + body, {"deals": deals, "boards": boards})
    for message, (*_, cause) in zip(refusals, deals + boards, strict=True):
        assert cause in message

"""Describing the public surface of the installed minebank, in a folder of a release's files."""

import dataclasses
import inspect
from pathlib import Path
from typing import Unpack, get_args, get_origin
from unittest import mock

import click

import minebank

from .driving import metadata_of, playing, read_json, run, run_json
from .seeds import GRID_LEVEL, LEVELS

PROTOCOLS = {"__len__", "__iter__", "__enter__", "__exit__"}
# Users make these. Only minebank makes the others.
CONSTRUCTED = {"Board", "ProvedBoard", "Deal", "Game", "Grade", "Grid", "Hint"}
UNSTATED = "unstated"  # the default of a keyword in a TypedDict
POSITION = "1 1 1 0\n? F 2 1\n? ? ? ?\n"
PUZZLE = "https://puzz.link/p?mines/3/2/g1i2"
SHARED = "9x9:8,1,u044818004206900110040"
CHAIN = "9x9:4,4,u04002504002a104011c00"
JSON_COMMANDS = {
    "generate": "generate easy --start 0,0 --per-start 20 --seed 1 --out new.parquet --report",
    "verify": "verify uniform.parquet",
    "report": "report uniform.parquet --against walk.parquet --out report",
    "tune": "tune --size 8x8 --mines 10 --start 0,0 --target-3bv 14 --seed 1 --out tune",
    "nightly": "nightly nightly.toml --dir site --date 2031-03-03 --export csv",
    "nightly --rollback": "nightly --dir site --rollback",
    "pick": "pick uniform.parquet --seed 1",
    "pick --compact": "pick uniform.parquet --seed 1 --compact",
    "export": "export uniform.parquet --limit 3 --seed 1 --out new.json",
    "audit": f"audit {SHARED}",
    "audit, no start": "audit no-start.mbf",
    "audit, a guess": "audit --size 4x4 --hazards B2,D3,A4 --start A1",
    "import": f"import {SHARED} {SHARED} --out new-import.parquet",
    "print": "print --seed 1 --out kit",
    "generate, rated": "generate rated.toml --seed 1 --out new-rated.parquet",
    "verify, a campaign": "verify campaign",
    "report, rated": "report rated.parquet --against lessons.parquet --out rated-report",
    "report, a campaign": "report campaign --out campaign-report",
    "tune --target-rating": "tune --size 6x6 --start 0,0 --target-rating 20 --seed 1 --out tune2",
    "nightly, levels": f"{LEVELS} --date 2031-03-02",
    "nightly --rollback, levels": "nightly --dir levels --rollback",
    "pick --rated": "pick rated.parquet --tier 3 --seed 1 --rated",
    "audit, a puzzle": f"audit booklet {PUZZLE}",
    "calibrate": "calibrate times.csv --bank uniform.parquet --out new-pace.toml",
    "campaign": "campaign plan.toml --out new-campaign",
    "daily": "daily week.toml --from 2031-01-05 --days 1 --seed 1 --out new-calendar",
    "hint": "hint position.txt --mines 2",
    "puzzles": "puzzles --count 1 --seed 1 --out new-booklet",
    "show, a bank": "show rated.parquet",
    "show, a campaign": "show campaign",
    "show, a board": f"show {SHARED} --steps",
    "web": "web rated.toml --pack campaign --pack calendar --out new-game",
    "feedback": "feedback results.csv --bank campaign --out feedback",
    "hint --odds": "hint position.txt --mines 2 --odds",
    "review": "review game.json",
    "pick, a grid": "pick drawn.parquet --seed 1",
    "audit, a grid": "audit exports/shape.txt",
    "import, a grid": "import exports/shape.txt --out new-shape.parquet",
    "report, a grid": "report shape.parquet --out shape-report",
    "show, a grid": "show shape.parquet",
    "nightly, a grid": f"{GRID_LEVEL} --date 2031-03-02",
}
JSON_FILES = [
    *("report/report.json", "tune/tune.json", "site/manifest.json"),
    *("site/2031-03-03/night.json", "site/2031-03-03/report.json", "levels/index.json"),
    *("new-campaign/levels.json", "new-calendar/2031-01-05.json", "new-booklet/puzzles.json"),
    *("new-game/site.json", "mended/levels.json"),
]


def python_names():
    """Describe each name in `__all__`. Instances show the attributes that a class does not."""
    with (
        minebank.open_bank("uniform.parquet") as bank,
        minebank.remake("lessons.parquet", out="again.parquet") as made,
    ):
        samples = {type(one).__name__: one for one in [bank, made, *_boards(bank), *_results()]}
        found = {name: _describe(name, samples.get(name)) for name in minebank.__all__}
    Path("damaged.parquet").write_bytes(_damaged("uniform.parquet"))
    unnamed = {
        "Verification.problems[]": minebank.verify("damaged.parquet").problems[0],
        "ImportResult.left_out[]": samples["ImportResult"].left_out[0],
    }
    return found | {name: {"attributes": _members(one)} for name, one in unnamed.items()}


def _boards(bank):
    board = bank.pick((0, 0), needs="pair", seed=1)
    game = minebank.Game(board)
    deal = minebank.deal((0, 0), "easy", max_wait=0, bank=bank)
    plain = minebank.Board(board.layout, board.start)
    return [board, plain, game, game.hint(), deal, minebank.grade(board), board.grid]


def _results():
    booklet = minebank.puzzles(count=1, tier=1, seed=1)
    kit = minebank.print_kit(out="kit", count=1, seed=1)
    tuning = minebank.tune(size=(6, 6), mines=4, starts=[(0, 0)], seed=1)
    feedback, review = (
        minebank.feedback("results.csv", bank="campaign"),
        minebank.review("game.json"),
    )
    step = next(one for one in minebank.show(CHAIN, steps=True).steps if one.proof).proof[0]
    return [
        *(feedback, *feedback.boards, review, *review.moves, step, step.result),
        *(booklet, *booklet.puzzles, kit, *kit.maps, tuning, *tuning.rows),
        *minebank.audit([SHARED, booklet.puzzles[0].url]),
        minebank.calibrate("times.csv", bank="uniform.parquet"),
        minebank.campaign("plan.toml", out="new-campaign"),
        minebank.daily("week.toml", first="2031-01-05", days=1, out="new-calendar", seed=1),
        minebank.export("uniform.parquet", out="new.json"),
        minebank.hint(POSITION),
        minebank.import_boards([SHARED, SHARED], out="new-import.parquet"),
        minebank.report("lessons.parquet", out="report"),
        minebank.roll_back("site"),
        minebank.show(SHARED),
        minebank.verify("lessons.parquet"),
        minebank.write_site(out="new-game"),
    ]


def _describe(name, sample):
    value = getattr(minebank, name)
    if not inspect.isclass(value):
        return {"parameters": _parameters(value)} if callable(value) else {}
    known = [getattr(minebank, other) for other in minebank.__all__]
    bases = [base for base in value.__mro__[1:-1] if base in known or base.__module__ == "builtins"]
    members = [] if sample is None else _members(sample)
    methods = [one for one in members if inspect.isroutine(getattr(value, one, None))]
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    return {
        **({"parameters": _parameters(value)} if name in CONSTRUCTED else {}),
        "bases": [base.__name__ for base in bases],
        "attributes": [one for one in members if one not in methods],
        "fields": [field.name for field in fields if field.name[0] != "_"],
        "methods": {
            one: [] if one in PROTOCOLS else _parameters(getattr(sample, one)) for one in methods
        },
    }


def _members(sample):
    return [one for one in dir(sample) if one in PROTOCOLS or one[0] != "_"]


def _parameters(function):
    """List the parameters, with `**options: Unpack[Options]` spelt out as its keywords."""
    found = []
    for one in inspect.signature(function).parameters.values():
        if one.kind is one.VAR_KEYWORD and (options := _typed_dict(function, one.annotation)):
            found += [
                {"name": name, "kind": "keyword_only"}
                | ({"default": UNSTATED} if name in options.__optional_keys__ else {})
                for name in options.__annotations__
            ]
        else:
            default = {} if one.default is one.empty else {"default": repr(one.default)}
            found.append({"name": one.name, "kind": one.kind.name.lower()} | default)
    return found


def _typed_dict(function, annotation):
    if isinstance(annotation, str):
        annotation = eval(annotation, inspect.unwrap(function).__globals__)
    return get_args(annotation)[0] if get_origin(annotation) is Unpack else None


def _damaged(path):
    data = bytearray(Path(path).read_bytes())
    data[100] ^= 1
    return data


def commands():
    """Describe each command's flags, the hidden ones too, and its arguments."""
    top = _context_of("")
    names = ["", *top.command.list_commands(top)]
    return {f"minebank {name}".strip(): _command(_context_of(name)) for name in names}


def _context_of(name):
    with mock.patch.object(click.Context, "get_help", autospec=True, return_value="") as get_help:
        run(f"{name} --help")
    return get_help.call_args.args[0]


def _command(context):
    flags, arguments = {}, []
    for one in context.command.get_params(context):
        facts = {"required": one.required, "repeats": one.multiple or one.nargs == -1}
        if isinstance(one, click.Argument):
            arguments.append(facts)
        else:
            names = one.opts + one.secondary_opts
            flags |= dict.fromkeys(names, facts | {"takes_value": not one.is_flag})
    return {"flags": flags, "arguments": arguments}


def json_keys():
    """Describe what each command prints with --json, and each JSON file that it writes."""
    Path("no-start.mbf").write_bytes(bytes([4, 3, 0, 1, 3, 2]))
    Path("position.txt").write_text(POSITION)
    values = {f"{name} --json": run_json(line) for name, line in JSON_COMMANDS.items()}
    values |= {file: read_json(file) for file in JSON_FILES}

    Path("damaged.parquet").write_bytes(_damaged("uniform.parquet"))
    values["verify --json, damaged"] = run_json("verify damaged.parquet", expect=1)

    run("generate easy --start 0,0 --per-start 2 --3bv 9-30 --needs pair --seed 1 --out f.parquet")
    banks = {"filtered": "f.parquet", "imported": "new-import.parquet"}
    banks |= {"rated": "new-rated.parquet", "a grid": "new-shape.parquet"}
    for name, bank in {"cut-short": "cut-short", "skipping": "site/2031-03-02/bank"}.items():
        run(f"generate --remake {bank}.parquet --out new-{name}.parquet")
        banks[name] = f"new-{name}.parquet"
    values |= {f"metadata, {name}": metadata_of(bank) for name, bank in banks.items()}
    with minebank.open_bank("uniform.parquet") as bank:
        values["ProvedBoard.as_json()"] = bank.pick((0, 0), seed=1).as_json()
    values["Game.save()"] = minebank.Game.restore(read_json("game.json")).save()
    return {name: keys_of(value) for name, value in values.items()}


def routes():
    """Play a game, and describe each answer."""
    found = {}

    def note(route, body=None, game="", label=""):
        method, path = route.split()
        status = 202
        while status == 202:  # hints are warming up
            status, answer = ask(method, path.replace("ID", game), body)
        found[f"{route} {label}".strip()] = {"status": status, "keys": keys_of(answer)}
        return answer

    with playing("pack-config", "campaign") as ask:
        note("GET /api/settings", label="of a campaign")
        note("POST /api/games", {}, label="of a campaign")
    with playing("new-config", "--seed", "1") as ask:
        note("GET /")
        note("GET /api/settings")
        note("PUT /api/settings", {"level": "normal", "logic": "both", "max_wait": 280})
        game = note("POST /api/games", {"level": "expert"})["id"]
        moves = "POST /api/games/ID/moves"
        ask("POST", f"/api/games/{game}/moves", {"move": "reveal", "square": [15, 8]})
        while note("GET /api/games/ID", game=game)["state"] == "dealing":
            pass
        for move in ("reveal", "chord", "flag"):
            note(moves, {"move": move, "square": [15, 8]}, game, move)
        for label in ("hint", "hint again", "check", "undo", "give_up"):
            note(moves, {"move": label.split()[0]}, game, label)
        note("GET /api/games/ID/debrief", game=game)
        note(moves, {"move": "dance"}, game, "malformed")
        note("GET /api/games/ID", game="gone", label="unknown")
        game = note("POST /api/shared-games", {"board": SHARED})["id"]
        note(moves, {"move": "hint", "direct": True}, game, "direct hint")
        shared = {"board": "hex-wrap-6x6:0,0,m4718c8603", "rules": "classic"}
        note("POST /api/shared-games", shared, label="of a grid")
    found["play.json"] = {"status": None, "keys": keys_of(read_json("new-config/play.json"))}
    return found


def keys_of(value):
    """Map the path of everything in a JSON value, as `.checks[].name`, to its types but null."""
    found = {}
    for path, one in _walk("", value):
        found.setdefault(path or ".", set()).add(_TYPES[type(one)])
    return {path: " ".join(sorted(types - {"null"})) for path, types in sorted(found.items())}


_TYPES = {dict: "object", list: "list", tuple: "list", str: "string", bool: "boolean"}
_TYPES |= {int: "number", float: "number", type(None): "null"}


def _walk(path, value):
    yield path, value
    if isinstance(value, dict):
        for key, one in value.items():
            yield from _walk(f"{path}.{key}", one)
    elif isinstance(value, list | tuple):
        for one in value:
            yield from _walk(f"{path}[]", one)


PARTS = {"python": python_names, "commands": commands, "json": json_keys, "routes": routes}

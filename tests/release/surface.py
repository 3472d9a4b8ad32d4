"""Describing the public surface of the installed minebank, in a folder of a release's files."""

import dataclasses
import inspect
from pathlib import Path
from unittest import mock

import click

import minebank

from .driving import metadata_of, playing, read_json, run, run_json

PROTOCOLS = {"__len__", "__iter__", "__enter__", "__exit__"}
SHARED = "9x9:8,1,u044818004206900110040"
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
}


def python_names():
    """Describe each name in `__all__`. Instances show the attributes that a class does not."""
    with minebank.open_bank("uniform.parquet") as bank:
        board = bank.pick((0, 0), needs="pair", seed=1)
        game = minebank.Game(board)
        deal = minebank.deal((0, 0), "easy", max_wait=0, bank=bank)
        samples = {
            "Bank": bank,
            "Board": minebank.Board(board.layout, board.start),
            "ProvedBoard": board,
            "Deal": deal,
            "Game": game,
            "Grade": minebank.grade(board),
            "Hint": game.hint(),
        }
        return {name: _describe(name, samples.get(name)) for name in minebank.__all__}


def _describe(name, sample):
    value = getattr(minebank, name)
    if not inspect.isclass(value):
        return {"parameters": _parameters(value)} if callable(value) else {}
    known = [getattr(minebank, other) for other in minebank.__all__]
    bases = [base for base in value.__mro__[1:-1] if base in known or base.__module__ == "builtins"]
    members = [one for one in dir(sample) if one in PROTOCOLS or one[0] != "_"] if sample else []
    methods = [one for one in members if inspect.isroutine(getattr(value, one, None))]
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    has_constructor = sample and name != "Bank"  # only open_bank makes one
    return {
        **({"parameters": _parameters(value)} if has_constructor else {}),
        "bases": [base.__name__ for base in bases],
        "attributes": [one for one in members if one not in methods],
        "fields": [field.name for field in fields if field.name[0] != "_"],
        "methods": {
            one: [] if one in PROTOCOLS else _parameters(getattr(sample, one)) for one in methods
        },
    }


def _parameters(function):
    return [
        {"name": one.name, "kind": one.kind.name.lower()}
        | ({} if one.default is one.empty else {"default": repr(one.default)})
        for one in inspect.signature(function).parameters.values()
    ]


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
            flags |= dict.fromkeys(one.opts, facts | {"takes_value": not one.is_flag})
    return {"flags": flags, "arguments": arguments}


def json_keys():
    """Describe what each command prints with --json, and each JSON file that it writes."""
    Path("no-start.mbf").write_bytes(bytes([4, 3, 0, 1, 3, 2]))
    values = {f"{name} --json": run_json(line) for name, line in JSON_COMMANDS.items()}
    files = ["report/report.json", "tune/tune.json", "site/manifest.json"]
    files += ["site/2031-03-03/night.json", "site/2031-03-03/report.json"]
    values |= {file: read_json(file) for file in files}

    damaged = bytearray(Path("uniform.parquet").read_bytes())
    damaged[100] ^= 1
    Path("damaged.parquet").write_bytes(damaged)
    values["verify --json, damaged"] = run_json("verify damaged.parquet", expect=1)

    run("generate easy --start 0,0 --per-start 2 --3bv 9-30 --needs pair --seed 1 --out f.parquet")
    banks = {"filtered": "f.parquet", "imported": "new-import.parquet"}
    for name, bank in {"cut-short": "cut-short", "skipping": "site/2031-03-02/bank"}.items():
        run(f"generate --remake {bank}.parquet --out new-{name}.parquet")
        banks[name] = f"new-{name}.parquet"
    values |= {f"metadata, {name}": metadata_of(bank) for name, bank in banks.items()}
    with minebank.open_bank("uniform.parquet") as bank:
        values["ProvedBoard.as_json()"] = bank.pick((0, 0), seed=1).as_json()
    return {name: keys_of(value) for name, value in values.items()}


def routes():
    """Play a game, and describe each answer."""
    found = {}
    with playing("new-config", "--seed", "1") as ask:

        def note(route, body=None, game="", label=""):
            method, path = route.split()
            status = 202
            while status == 202:  # hints are warming up
                status, answer = ask(method, path.replace("ID", game), body)
            found[f"{route} {label}".strip()] = {"status": status, "keys": keys_of(answer)}
            return answer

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
        for label in ("hint", "hint again", "check", "give_up"):
            note(moves, {"move": label.split()[0]}, game, label)
        note(moves, {"move": "dance"}, game, "malformed")
        note("GET /api/games/ID", game="gone", label="unknown")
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

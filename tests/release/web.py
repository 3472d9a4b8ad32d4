"""What `minebank web` gives other programs, and what its game keeps in a player's browser."""

import json
import re
import struct
from pathlib import Path

import wasmtime
from node import in_node

from .driving import read_json, run

TESTS = Path(__file__).resolve().parents[1]
# Arguments of `configure`.
RECIPES = {
    "exact": (9, 9, 12, 0, 2, 2, 65535, 0, 0, 0, -1, 0, -1, -1, 0),
    "3BV and techniques": (9, 9, 14, 1, 3, 20, 30, 0, 0, 0, -1, 0, -1, -1, 0),
    "rated": (9, 9, 14, 0, 2, 2, 65535, 2, 4, 1, 3, 2500, 4550, 3, 0),
    "walk": (9, 9, 22, 0, 2, 2, 65535, 0, 0, 0, -1, 0, -1, -1, 300),
}
HINTS = [["move", "hint"]] * 200


def _settings(level):
    return {"level": level, "logic": "simple", "max_wait": 280.5}


def _won(level, seconds):
    return [["new", _settings(level)], HINTS[0], ["wait", seconds], *HINTS]


# What a player did before closing the page, and asks on coming back.
VISITS = {
    "settings": ([["save", _settings("normal")]], [["offer"]]),
    "a game": (
        [
            *(["new", _settings("normal")], ["move", "reveal", [3, 3]], ["wait", 7], *HINTS[:5]),
            ["move", "flag", [15, 15]],
        ],
        [["reload"], ["offer"]],
    ),
    "packs": (
        [*_won("calendar", 40), *_won("campaign", 2), ["new", _settings("campaign")], *HINTS[:2]],
        [["reload"], ["new", _settings("calendar")]],
    ),
    "the next level": (_won("campaign", 2), [["new", _settings("campaign")]]),
    "a shared grid": (
        [["shared", "hex-wrap-6x6:0,0,m4718c8603"], ["move", "flag", [3, 3]]],
        [["reload"]],
    ),
}


def _site():
    run("web --pack campaign --pack calendar --out game")
    Path("game/package.json").write_text('{"type": "module"}')
    return Path("game").resolve()


def _call(site, script, call, data=None):
    body = f"return (await import({json.dumps((TESTS / script).as_uri())})).{call};"
    return in_node(body, data, site / "minebank")


def javascript():
    site = _site()
    declared = re.findall(r"(?m)^export \w+ (\w+)", (site / "minebank/index.d.ts").read_text())
    return _call(site, "release/package.js", "use(exported)") | {
        "types": dict.fromkeys(declared, True),
        "paths": dict.fromkeys(read_json(site / "minebank/package.json")["exports"], True),
    }


def javascript_grids():
    return _call(_site(), "release/grids.js", "use(exported)")


def webassembly():
    store = wasmtime.Store()
    module = wasmtime.Module.from_file(store.engine, str(_site() / "minebank/minebank.wasm"))
    exports = wasmtime.Instance(store, module, []).exports(store)

    def call(name, *numbers):
        return exports[name](store, *numbers)

    def read(name, size):
        return exports["memory"].read(store, call(name), call(name) + size)

    def results(first, last):
        return list(struct.unpack("<25i", read("results", 100))[first : last + 1])

    def deal(recipe):
        assert call("configure", *recipe) == call("begin", 4, 4, 12.0, 0) == 1
        while not (status := call("work", 1000)):
            pass
        board = {"status": status, "layout": read("buffer", 11).hex(), "results": results(0, 6)}
        return board | {"rate": [call("rate", 9, 9, 4, 4), *results(1, 24)]}

    def hint(squares, mines, direct=0):
        exports["memory"].write(store, struct.pack("6b", *squares), call("buffer"))
        status = call("hint", 3, 2, mines, 3, 0, 0, direct)
        found = results(0, 3 + results(3, 3)[0]) if status == 1 else []
        return [status, *found, read("buffer", 6).hex()]

    def wrapped():
        around = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
        for at in range(81):
            near = [(at // 9 + dy) % 9 * 9 + (at + dx) % 9 for dx, dy in around]
            row = struct.pack("<9i", *near, 0b01011010)
            exports["memory"].write(store, row, call("results") + at * len(row))
        return [call("grid", 9, 9, 8, 1), deal(RECIPES["rated"]), call("grid", 0, 0, 0, 0)]

    def narrowed():
        assert call("configure", *RECIPES["rated"]) == call("narrow", 400, 700, 100, 500) == 1
        return [call("begin", 4, 4, 12.0, 0), call("work", 10**6), read("buffer", 11).hex()]

    def odds():
        exports["memory"].write(store, struct.pack("6b", 1, 1, -1, -1, -1, -1), call("buffer"))
        status, [at] = call("odds", 3, 2, 1), results(0, 0)
        return [status, *struct.unpack("<6d", exports["memory"].read(store, at, at + 48))]

    functions = [one for one in module.exports if isinstance(one.type, wasmtime.FuncType)]
    return {
        "functions": {one.name: f"{one.type.params} {one.type.results}" for one in functions},
        "version": call("version"),
        "deals": {name: deal(recipe) for name, recipe in RECIPES.items()},
        "hints": [
            hint([1, 2, 1, -1, -2, -1], 2),
            hint([0, 1, -1, 0, 1, 1], 1),
            hint([1, 1, -1, -1, 1, -1], 1, direct=1),
            hint([0, 1, -1, 0, 1, -1], 1),
            hint([1, 2, -1, 0, 0, -1], 1),
        ],
        "bad argument": call("begin", 99, 0, 1.0, 0),
        "grid": wrapped(),
        "narrow": narrowed(),
        "odds": odds(),
    }


def _replay(site, transcript, stored=None):
    data = {"site": site.as_uri(), "seed": 12, "transcript": transcript, "stored": stored or {}}
    return _call(site, "web/replay.js", "replay(data)", data)


def progress(visit):
    """Play, and return what the browser then holds, and what the next visit finds."""
    stored = _replay(_site(), [*VISITS[visit][0], ["stored"]])[-1]
    return {"stored": stored, "found": found_again(visit, stored)}


def found_again(visit, stored):
    return [_facts(answer) for answer in _replay(_site(), VISITS[visit][1], stored)]


def _facts(answer):
    facts = {key: answer[key] for key in ("settings", "state", "rows", "seconds") if key in answer}
    if pack := answer.get("pack"):
        facts |= {"level": pack["level"], "par and best": re.findall(r"\d+\.\d", pack["note"])}
    assert facts, answer
    return facts


INTERFACES = {
    "javascript": javascript,
    "javascript, grids": javascript_grids,
    "webassembly": webassembly,
}

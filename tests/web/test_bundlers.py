"""The package under bundlers and from another origin, by the manual's recipes."""

import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from browser import chromium
from manual import examples
from node import PACKAGE, in_node
from programs import bundler, program, typescript
from static_site import file_server

RECIPES = "Bundlers and other origins"
VITES = ["vite", "vite-7"]
PLAIN = 'import { load } from "minebank";\nconst { deal, dealInWorker } = await load();\n'
# A deal in a worker that never answers ends as an error, since there is no bank.
DEALS = """
    said.push(deal([1, 1], "easy", { seed: 7 }).id);
    said.push((await dealInWorker([1, 1], "easy", { seed: 7, maxWait: 20 })).id);
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def board():
    return in_node('return minebank.deal([1, 1], "easy", { seed: 7 }).id;')


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def reporting(opening):
    """Return a script that deals on the page and in a worker, and leaves the ids or the error."""
    imports, _, loading = opening.partition("const ")
    return f"""{imports}
        const said = [];
        (async () => {{ const {loading} {DEALS} }})()
            .catch((error) => said.push(String(error)))
            .then(() => (window.said = said));
    """


def project(folder, kept="copied", opening=PLAIN):
    """Write a game in `folder`/game, with the package kept in one of the usual ways."""
    game = folder / "game"
    places = {"copied": game / "node_modules", "linked": folder / "site", "src": game / "src"}
    shutil.copytree(PACKAGE, places[kept] / "minebank")
    if kept == "linked":  # as `npm install ../site/minebank` leaves it
        (game / "node_modules").mkdir(parents=True)
        (game / "node_modules/minebank").symlink_to(folder / "site/minebank")
    if kept == "src":
        opening = opening.replace('"minebank"', '"./src/minebank/index.js"')
    (game / "package.json").write_text('{"type": "module"}')
    (game / "main.js").write_text(reporting(opening))
    write_page(game, "./main.js")
    return game


def write_page(folder, script):
    (folder / "index.html").write_text(f'<script type="module" src="{script}"></script>')


def said_at(browser, address):
    with browser.new_page() as page:
        page.goto(address)
        return page.wait_for_function("window.said").json_value()


def said_in(browser, folder):
    with file_server(folder) as address:
        return said_at(browser, address)


@contextmanager
def dev_server(vite, game):
    command = [program("node"), bundler(vite), "--host", "127.0.0.1"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=game, env=os.environ | {"NO_COLOR": "1"}, **pipes) as server:
        try:
            yield next(at[0] for line in server.stdout if (at := re.search(r"http://\S+", line)))
        finally:
            server.kill()


def vite_build(vite, game, *flags):
    assert not call(program("node"), bundler(vite), "build", *flags, cwd=game).stderr
    # The imports that are there for the dev server must add nothing to a build.
    assert sorted(path.suffix for path in game.glob("dist/assets/*")) == [".js", ".js", ".wasm"]
    return game / "dist"


@pytest.mark.thorough
@pytest.mark.parametrize("kept", ["copied", "linked", "src"])
@pytest.mark.parametrize("vite", VITES)
def test_vite_needs_no_set_up(browser, board, tmp_path, vite, kept):
    game = project(tmp_path, kept)
    with dev_server(vite, game) as address:
        assert said_at(browser, address) == [board] * 2
    assert said_in(browser, vite_build(vite, game)) == [board] * 2


@pytest.mark.thorough
@pytest.mark.parametrize("kept", ["copied", "linked"])
@pytest.mark.parametrize("vite", VITES)
def test_vites_recipe_also_serves_another_origin(browser, board, tmp_path, vite, kept):
    game = project(tmp_path, kept, *examples("front-ends.md", "js", RECIPES))
    with dev_server(vite, game) as address:
        assert said_at(browser, address) == [board] * 2
    with file_server(game / "dist") as far:
        assert said_in(browser, vite_build(vite, game, "--base", far)) == [board] * 2


def esbuild(game, *flags, without=None):
    [recipe] = examples("front-ends.md", "sh", RECIPES)
    name, *words = shlex.split(recipe.replace("\\\n", ""))
    words = [word for word in words if word.partition("=")[0] != without]
    call(bundler(name), *words, *flags, cwd=game)
    write_page(game / "dist", "main.js")
    return game / "dist"


@pytest.mark.parametrize("kept", ["copied", "linked"])
def test_esbuilds_recipe(browser, board, tmp_path, kept):
    assert said_in(browser, esbuild(project(tmp_path, kept))) == [board] * 2


@pytest.mark.parametrize(
    ("left_out", "error", "cure"),
    [("minebank", "BadInputError", "{ wasm }"), ("worker", "MinebankError", "{ worker }")],
)
def test_a_file_that_was_left_out_names_its_option(browser, tmp_path, left_out, error, cure):
    *_, said = said_in(browser, esbuild(project(tmp_path), without=left_out))
    assert said.startswith(error) and cure in said


def test_a_script_with_no_address_is_given_both(browser, board, tmp_path):
    def said_with(options):
        opening = PLAIN.replace("load()", f"load({json.dumps(options)})")
        game = project(tmp_path / str(len(options)), opening=opening)
        return said_in(browser, esbuild(game, "--format=iife"))[-1]

    assert "{ wasm }" in said_with({})
    assert "{ worker }" in said_with({"wasm": "minebank.wasm"})
    assert said_with({"wasm": "minebank.wasm", "worker": "worker.js"}) == board


def test_from_another_origin(browser, board, tmp_path):
    def said_under(policy):
        write_page(tmp_path, "main.js")
        page = tmp_path / "index.html"
        meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        page.write_text(meta + page.read_text())
        return said_in(browser, tmp_path)

    with file_server(PACKAGE) as far:
        (tmp_path / "main.js").write_text(reporting(PLAIN.replace("minebank", f"{far}index.js")))
        assert said_under("") == said_under(f"worker-src blob: {far}") == [board] * 2
        assert said_under("worker-src 'self'")[1].startswith("MinebankError: the worker failed")


def test_node_takes_a_workers_path_or_url(board, tmp_path):
    moved = shutil.copytree(PACKAGE, tmp_path / "moved") / "worker.js"
    body = """
        const dealBy = async (worker) =>
            (await (await exported.load({ worker })).dealInWorker([1, 1], "easy", { seed: 7 })).id;
        return Promise.all([new URL(data[0]), ...data].map((one) => dealBy(one).catch(String)));
    """
    given = [moved.as_uri(), str(moved), os.path.relpath(moved), str(tmp_path / "none.js"), 7]
    *found, missing, wrong = in_node(body, given)
    assert found == [board] * 4
    assert missing.startswith("MinebankError") and "none.js" in missing
    assert wrong.startswith("BadInputError: worker must be")


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("libraries", "uses"),
    [
        ("es2022", ""),
        (
            "es2022,dom",
            """
            await load({ wasm: new WebAssembly.Module(new ArrayBuffer(8)), worker: new URL("w") });
            await dealInWorker([0, 0], { signal: new AbortController().signal });
            """,
        ),
    ],
    ids=["without", "with"],
)
def test_the_types_hold_with_and_without_the_dom(tmp_path, libraries, uses):
    game = project(tmp_path)
    wrong = ["load({ worker: 7 })", "dealInWorker([0, 0], { signal: 7 })"]
    uses += 'await load({ wasm: new Uint8Array(8), worker: "worker.js" });\n'
    uses += "".join(f"// @ts-expect-error\n{each};\n" for each in wrong)
    (game / "game.ts").write_text(PLAIN + uses)
    flags = ["--strict", "--noEmit", "--module", "nodenext", "--lib", libraries]
    call(typescript(), *flags, "game.ts", cwd=game)


def test_no_syntax_is_newer_than_the_oldest_browsers(tmp_path):
    """esbuild rewrites what a target lacks. For built-ins, tsconfig.json holds to ES2022."""

    def written_for(target):
        flags = [f"--target={target}", f"--outdir={target}"]
        call(bundler("esbuild"), *PACKAGE.glob("*.js"), *flags, cwd=tmp_path)
        return {path.name: path.read_text() for path in (tmp_path / target).iterdir()}

    assert written_for("safari16.4,chrome100,firefox114") == written_for("esnext")

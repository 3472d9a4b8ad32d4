"""The examples of the JavaScript package and of the WebAssembly module."""

import subprocess

import pytest
from browser import chromium
from manual import examples
from node import PACKAGE
from programs import program, typescript
from static_site import file_server, write_campaign

import minebank


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_bare_game_is_won_by_hints(tmp_path):
    minebank.write_site(out=tmp_path / "site")
    (tmp_path / "site" / "bare.html").write_text(examples("front-ends.md", "html")[0])
    with file_server(tmp_path) as address, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{address}site/bare.html")
        page.locator("#board button").nth(40).click()
        said = page.evaluate(
            """() => Array.from({ length: 400 }, () => {
                document.getElementById("hint").click();
                return document.getElementById("says").textContent;
            })"""
        )
    assert said[-1] == "won"
    assert said[0].startswith("Look at")


@pytest.mark.thorough
def test_the_manuals_typescript_is_accepted_and_runs_once_npm_has_installed_the_package(tmp_path):
    tsc = [typescript()]
    minebank.write_site(out=tmp_path / "site")
    write_campaign(tmp_path / "campaign")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    call(program("npm"), "install", "--offline", "--no-audit", "./site/minebank", cwd=tmp_path)
    wrong = '// @ts-expect-error\nexport const wrong = () => deal([0, 0], { logic: "hard" });\n'
    (tmp_path / "game.ts").write_text(examples("front-ends.md", "ts")[0] + wrong)
    strict = [*tsc, "--strict", "--module", "nodenext", "--target", "es2022"]
    call(*strict, "game.ts", cwd=tmp_path)
    printed = call(program("node"), "game.js", cwd=tmp_path)
    assert printed.startswith(minebank.deal((15, 8), seed=7, max_wait=280).board.id)
    (tmp_path / "hex.js").write_text(examples("front-ends.md", "js", "The JavaScript package")[0])
    assert call(program("node"), "hex.js", cwd=tmp_path).startswith("false [")
    # The page's second back end meets the page and the package only in a site.
    call(*strict, "--checkJs", "--noEmit", "--skipLibCheck", "site/static/page.js", cwd=tmp_path)


def test_the_manuals_host_deals_pythons_board(capsys, monkeypatch):
    monkeypatch.chdir(PACKAGE)
    [example] = examples("webassembly.md", "python")
    exec(example, {})
    board = minebank.deal((15, 8), seed=7).board
    assert capsys.readouterr().out == f"{board.bbbv} {board.mines}\n"

"""Past each limit, a command refuses, within a cap on its memory and its CPU time."""

import json
import re
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")

MEMORY, CPU_SECONDS = 500 * 2**20, 15  # the cap on time only stops a run that would not end
LARGE = 2**25
CHAPTER = '[[chapter]]\nsize = "9x9"\nmines = 10\nlevels = {}\n'
REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"


def repeated(text):
    return text * (LARGE // len(text))


def board_of_islands():
    mines = [[x, y] for x in range(0, 255, 4) for y in range(255)]
    mines += [[x, y] for y in range(0, 255, 4) for x in range(255) if x % 4]
    bits = {y * 255 + x for x, y in mines}
    layout = "".join("01"[at in bits] for at in range(255 * 255)) + "0" * 7
    return f"255,255,x{int(layout, 2):0{len(layout) // 4}x}\n"


# The command, its input, and the limit that both its message and the manual state.
CASES = {
    "tall grid": ("audit", lambda: repeated("..*.....\n"), "255"),
    "tall position": ("hint", lambda: repeated("01?????\n"), "255"),
    "wide grid": ("audit", lambda: ("..*." * 100_000 + "\n") * 80, "255"),
    "long line": ("audit", lambda: repeated("..*."), "1,048,576"),
    "endless remarks": ("audit", lambda: "*..\n...\n...\n" + repeated("a remark\n"), "10,000"),
    "endless replay": (
        "audit",
        lambda: "RawVF_Version: Rev5\nWidth: 9\n" + repeated("0.00 mv 1 1 (8 8)\n"),
        "250,000",
    ),
    "long list": (
        "audit",
        lambda: json.dumps({"width": 9, "height": 9, "mines": [[1, 1]] * 4_000_000}),
        "65,025",
    ),
    "long list of objects": (
        "audit",
        lambda: '[{"mines": [' + repeated('{"x":1,"y":1},') + '{}], "width": 9, "height": 9}]',
        "65,025",
    ),
    "long list of labels": ("audit", lambda: '{"mines": [' + repeated('"B2",') + '""]}', "65,025"),
    "long hex": (
        "audit",
        lambda: json.dumps({"width": 9, "height": 9, "mines": repeated("0f")}),
        "1,048,576",
    ),
    "long title": ("audit", lambda: "a remark\n" * 1000 + "*..\n...\n...\n", "1,000"),
    "tall matrix": ("audit", lambda: "[" + repeated("[0,1,0],") + "[]]", "65,025"),
    "tall list of rows": ("audit", lambda: '{"map": [' + repeated('"..*.",') + '""]}', "65,025"),
    "large empty boards": (
        "audit",
        lambda: "width,height,mines\n" + '255,255,"[[1,1]]"\n' * 100_000,
        "134,217,728",
    ),
    "many openings": (
        "audit",
        lambda: "width,height,mines\n" + board_of_islands() * 8,
        "1,000,000,000",
    ),
    "large file": ("audit", lambda: "." * (2**27 + 1), "134,217,728"),
    "large settings": ("generate", lambda: "# a remark\n" * 100_000, "1,048,576"),
    "dotted key": ("campaign", lambda: "a." * 20_000 + "a = 1\n", "8"),
    "long seed": ("campaign", lambda: f"seed = {'9' * 5000}\n" + CHAPTER.format(1), "60"),
    "long chapter": ("campaign", lambda: CHAPTER.format(20_000_000), "10,000"),
    "many levels": ("campaign", lambda: CHAPTER.format(10_000) * 900, "20,000"),
    "many chapters": ("campaign", lambda: CHAPTER.format(1) * 20_000, "1,000"),
    "many attempts": ("feedback", lambda: "level,won\n" + "1,1\n" * 3_000_001, "3,000,000"),
    "many starts": ("generate", lambda: f"start = {[[1, 1]] * 100_000}\n", "10,000"),
}
QUICK = ["tall grid", "dotted key"]


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=[pytest.mark.thorough] * (case not in QUICK)) for case in CASES],
)
def test_an_input_past_its_limit_is_refused_under_a_cap(run_apart, tmp_path, case):
    command, text, limit = CASES[case]
    name = "input.txt" if command in ("audit", "hint", "feedback") else "input.toml"
    (tmp_path / name).write_text(text())
    out = ["--out", "out"] * (command in ("campaign", "feedback"))
    out += ["--bank", "builtin"] * (command == "feedback")
    # Each idle thread of numpy's would count against the cap.
    few_threads = {"OPENBLAS_NUM_THREADS": "1"}
    done = run_apart(command, name, *out, code=2, env=few_threads, preexec_fn=capped)
    stated = rf"(?<![\d,]){limit}(?!,?\d)"
    assert re.search(stated, done.stderr), done.stderr
    assert re.search(stated, REFERENCE.read_text().partition("## Limits")[2].partition("\n## ")[0])
    assert [path.name for path in tmp_path.iterdir()] == [name]
    (tmp_path / name).unlink()


@pytest.mark.thorough
@pytest.mark.parametrize("blank", [" \n", ",,,\n"])
def test_millions_of_blank_lines_are_passed_under_the_cap(run_apart, tmp_path, blank):
    (tmp_path / "input.txt").write_text(repeated(blank) + "*.\n.q\n..\n")
    few_threads = {"OPENBLAS_NUM_THREADS": "1"}
    done = run_apart("audit", "input.txt", code=2, env=few_threads, preexec_fn=capped)
    assert f"line {LARGE // len(blank) + 2}:" in done.stderr


@pytest.mark.thorough
@pytest.mark.parametrize("begin", ["", "Title", "start: 1", "9x9"])
@pytest.mark.parametrize("mark", ["9", " "])
def test_a_line_just_below_the_limit_is_judged_under_the_cap(run_apart, tmp_path, begin, mark):
    (tmp_path / "input.txt").write_text(f"S..*\n....\n\n{begin}{mark * 10**6}~q\nheight: 3\n")
    few_threads = {"OPENBLAS_NUM_THREADS": "1"}
    done = run_apart("audit", "input.txt", code=2, env=few_threads, preexec_fn=capped)
    assert re.search(r"line [45]", done.stderr)

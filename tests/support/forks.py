"""Runs `minebank` in forks of one warm process, so that a real process costs little.

As a script, it reads a job a line, and answers when the job's process has ended or stopped.
"""

import json
import os
import random
import resource
import secrets
import subprocess
import sys
import tempfile
import traceback
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

SMALL = ["easy", "--start", "0,0", "--start", "3,3", "--per-start", "20", "--workers", "1"]


@contextmanager
def forker():
    """Yield a function that runs a job. See `_prepare` for what a job can ask."""
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, __file__], env=env, **pipes) as server:

        def run(args, cwd, **job):
            job |= {"args": list(map(str, args)), "cwd": str(cwd)}
            print(json.dumps(job), file=server.stdin, flush=True)
            return SimpleNamespace(**json.loads(server.stdout.readline()))

        yield run


def _prepare(job):
    os.chdir(job["cwd"])
    os.umask(job.get("umask", 0o022))
    os.environ.update(job.get("env", {}))
    secrets.randbits = random.Random(1).getrandbits
    if "largest_file" in job:
        resource.setrlimit(resource.RLIMIT_FSIZE, (job["largest_file"],) * 2)
    exec(job.get("patch", ""), {})
    changes = count()

    def watch(event, details):
        """Strike just before the change to the disk that `at` numbers, or whose end it names."""
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir"):
            path = str(details[1 if event == "os.rename" else 0])
            at, change = job.get("at"), f"{event} {path}"
            if job.get("list_changes"):
                print("change:", change, file=sys.stderr)
            if at == next(changes) or (isinstance(at, str) and path.endswith(at)):
                del job["at"]
                if "errno" in job:
                    raise OSError(job["errno"], os.strerror(job["errno"]), path)
                os.kill(os.getpid(), job["signal"])

    sys.addaudithook(watch)


def _run_child(job, pipes):
    from minebank.cli import main

    code = 70
    try:
        for number, (_, end) in enumerate(pipes, 1):
            os.dup2(end, number)
        _prepare(job)
        sys.argv = ["minebank", *job["args"]]
        main()
    except SystemExit as stop:
        code = stop.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(code)


def _run(job):
    pipes = os.pipe(), os.pipe()  # a limit on files does not touch these, and the output fits
    if not (pid := os.fork()):
        _run_child(job, pipes)
    status = os.waitpid(pid, os.WUNTRACED)[1]
    answer = {"pid": pid, "code": None}
    if not os.WIFSTOPPED(status):
        answer["code"] = os.waitstatus_to_exitcode(status)
    for name, (start, end) in zip(("stdout", "stderr"), pipes, strict=True):
        os.set_blocking(start, False)
        answer[name] = ""
        with suppress(BlockingIOError):
            answer[name] = os.read(start, 2**16).decode()
        os.close(start)
        os.close(end)
    return answer


def _serve():
    import minebank
    from minebank.cli import nightly_command  # noqa: F401
    from minebank.pipeline.report import page

    # Every check still runs, but the charts would take most of the time.
    page.report_page = lambda examination, summary: "<p>A page"
    with tempfile.TemporaryDirectory() as folder:
        minebank.nightly("easy", folder=Path(folder, "warm"), per_start=1, seed=1)
    for line in sys.stdin:
        job = json.loads(line)
        if "reap" in job:
            os.waitpid(job["reap"], 0)
        print(json.dumps(_run(job)), flush=True)


if __name__ == "__main__":
    _serve()

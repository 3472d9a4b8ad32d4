"""The WebAssembly module by itself, in a host that is not JavaScript."""

import random
import subprocess
import sys

import pytest
from node import PACKAGE
from programs import program
from wasm_host import EXPERT, Host

from minebank.web import build


@pytest.fixture(scope="module")
def host():
    return Host()


def test_the_committed_module_and_tables_are_not_stale():
    stale = "the source has changed: run make wasm"
    assert (PACKAGE / build.MODULE).read_bytes().endswith(build.stamp()), stale
    assert (PACKAGE / build.TABLES).read_text() == build.tables_text(), stale


@pytest.mark.thorough
def test_a_fresh_build_deals_as_the_committed_one(host, tmp_path):
    program("wasm-ld")
    subprocess.run([sys.executable, "-m", build.__name__, tmp_path], check=True)
    fresh, walk = Host(tmp_path / build.MODULE), (*EXPERT[:7], 3, 4, *EXPERT[9:-1], 300)
    for seed in range(20):
        assert fresh.deal(seed) == host.deal(seed)
        assert fresh.deal(seed, walk) == host.deal(seed, walk)


def test_it_imports_nothing(host):
    assert host.module.imports == []
    assert host("version") == 1


def test_no_arguments_corrupt_its_memory(host):
    before, draw = host.deal(7), random.Random(1)
    odd = [-(2**31), -1, 0, 1, 2, 3, 4, 5, 9, 16, 33, 64, 65, 255, 256, 2**31 - 1]
    statuses = set()
    for _ in range(300):
        noise = bytes(draw.choice([255] * 9 + [0, 1, 2, 254, 253]) for _ in range(99))
        host.exports["memory"].write(host.store, noise, host("buffer"))
        small = [draw.choice(odd[1:10]) for _ in range(7)]
        statuses |= {host("hint", *small), host("hint", *draw.choices(odd, k=7))}
        statuses |= {host("odds", *small[:3]), host("odds", *draw.choices(odd, k=3))}
        statuses |= {host("rate", *small[:4]), host("rate", *draw.choices(odd, k=4))}
        settings = [draw.choice(odd) if draw.random() < 0.1 else each for each in EXPERT]
        host("configure", *settings)
        host("begin", *small[:2], draw.choice([1.0, 1.5, -1.0, 1e300, float("nan")]), 0)
        statuses.add(host("work", draw.choice(odd[:10])))
    assert statuses == {1, 0, -1, -4}
    assert host.deal(7) == before

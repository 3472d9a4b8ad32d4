"""The WebAssembly module, in a host that is not JavaScript."""

import struct

import wasmtime
from node import PACKAGE

from minebank.web import build

EXPERT = 30, 16, 99, 0, 2, 2, 65535, 0, 0, 0, -1, 0, -1, -1, 0


class Host:
    def __init__(self, path=PACKAGE / build.MODULE):
        self.store = wasmtime.Store()
        self.module = wasmtime.Module.from_file(self.store.engine, str(path))
        self.exports = wasmtime.Instance(self.store, self.module, []).exports(self.store)

    def __call__(self, name, *numbers):
        return self.exports[name](self.store, *numbers)

    def read(self, name, count):
        return bytes(self.exports["memory"].read(self.store, self(name), self(name) + count))

    def write(self, name, data):
        self.exports["memory"].write(self.store, data, self(name))

    def deal(self, seed, settings=EXPERT):
        assert self("configure", *settings) == self("begin", 15, 8, float(seed), 0) == 1
        while not (status := self("work", 1000)):
            pass
        assert status == 1
        return self.read("buffer", 60), struct.unpack("<7i", self.read("results", 28))

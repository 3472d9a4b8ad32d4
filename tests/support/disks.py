"""Stepping in before each change to the disk, in this process."""

import builtins
import errno
import io
import os
import threading
from contextlib import contextmanager
from itertools import count

import pytest

FREEING = "unlink", "rmdir"
CHANGES = "mkdir", "rename", "replace", "link", "symlink", "fsync", *FREEING


@contextmanager
def before_each_change(step_in):
    """Call `step_in` with the kind of each change that this thread is about to make."""
    watched = {threading.get_ident()}

    def watching(real, kind):
        def call(*args, **options):
            mode = str(args[1] if len(args) > 1 else options.get("mode", "r"))
            if (me := threading.get_ident()) in watched and (kind != "open" or mode.strip("rbt")):
                watched.remove(me)  # `step_in` may use the disk too
                try:
                    step_in(kind)
                finally:
                    watched.add(me)
            return real(*args, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for module, kind in (io, "open"), (builtins, "open"), *((os, kind) for kind in CHANGES):
            patch.setattr(module, kind, watching(getattr(module, kind), kind))
        yield


@contextmanager
def full_after(writes):
    """Fail every write after so many. Yield a list of those that failed."""
    done, failed = count(), []

    def step_in(kind):
        if kind not in FREEING and next(done) >= writes:
            failed.append(kind)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with before_each_change(step_in):
        yield failed

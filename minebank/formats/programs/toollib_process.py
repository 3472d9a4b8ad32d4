"""The script that runs ms-toollib, which aborts its process on a file that it cannot read.

It takes a suffix and a file's bytes at a time, and answers each with a line of JSON.
"""

import faulthandler
import json
import os
import pickle
import sys
from contextlib import suppress


def serve(seconds: float, memory: int) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # the library prints
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    import ms_toollib

    print("{}", file=answers, flush=True)
    while True:
        suffix, data = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)  # which needs no GIL
        video = getattr(ms_toollib, f"{suffix[1:].title()}Video")(raw_data=data)
        video.parse()
        size, events = video.pix_size, []
        for each in video.events:
            if each.event.is_mouse() and (mouse := each.event.unwrap_mouse()).mouse != "mv":
                square = mouse.x // size, mouse.y // size
                events.append([round(1000 * each.time), mouse.mouse, square])
        layout = [[number < 0 for number in row] for row in video.board]
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps({"layout": layout, "events": events}), file=answers, flush=True)


if __name__ == "__main__":
    sys.path[:0] = sys.argv[3:]
    serve(float(sys.argv[1]), int(sys.argv[2]))

"""The jobs of .ci/lowest that need more than a command: a hint from the server, and a cluster."""

import json
import threading
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from distributed import LocalCluster

import minebank
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences
from minebank.play.server import HOST, listen, make_app

server = listen(make_app(make_menu(Preferences(), "easy", None, seed=1)), 0)
threading.Thread(target=server.run, daemon=True).start()


def post(path, **body):
    url = f"http://{HOST}:{server.effective_port}/api/{path}"
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as answer:
        return json.load(answer)


view = post("games")
while not view["hint"]:
    assert not view["problem"], view["problem"]
    view = post(f"games/{view['id']}/moves", move="hint")
print(view["hint"])

local = {"host": HOST, "protocol": "tcp", "dashboard_address": f"{HOST}:0", "processes": False}
with LocalCluster(n_workers=1, **local) as cluster:
    minebank.remake(
        "bank.parquet", out="again.parquet", scheduler=cluster.scheduler_address
    ).close()
assert Path("again.parquet").read_bytes() == Path("bank.parquet").read_bytes()

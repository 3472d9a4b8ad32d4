"""Running JavaScript against the package, in Node."""

import json
import subprocess
from pathlib import Path

from programs import program

import minebank

PACKAGE = Path(minebank.__file__).with_name("web") / "package"


def in_node(body, data=None, package=PACKAGE):
    """Run a function's body, which sees `data`, the `exported` names and `minebank` as loaded.

    Return what it returns.
    """
    script = f"""
        import * as exported from {json.dumps((package / "index.js").as_uri())};
        import {{ text }} from "node:stream/consumers";
        const data = JSON.parse(await text(process.stdin));
        const minebank = await exported.load();
        console.log(JSON.stringify(await (async () => {{ {body} }})()));
    """
    done = subprocess.run(
        [program("node"), "--input-type=module", "--eval", script],
        input=json.dumps(data),
        capture_output=True,
        text=True,
        timeout=280,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)

"""A second record of the withdrawn nights, in the workspace, which outlasts a lost manifest."""

import json
from collections.abc import Iterable

from minebank.pipeline.nightly.nights import FORMAT, Night, read_object
from minebank.pipeline.nightly.workspace import Workspace
from minebank.pipeline.outputs.whole import write_whole


def recall(workspace: Workspace, nights: Iterable[Night]) -> set[str]:
    """Return the dates of those nights that the record names."""
    hashes = _read(workspace)
    return {night.date for night in nights if hashes.get(night.date) == night.sha256}


def remember(workspace: Workspace, withdrawn: Iterable[Night]) -> None:
    """Make the record name just these nights."""
    hashes = {night.date: night.sha256 for night in withdrawn}
    if hashes != _read(workspace):
        with write_whole(workspace.withdrawn) as file:
            file.write(json.dumps({"format": FORMAT, "sha256": hashes}, sort_keys=True).encode())


def _read(workspace: Workspace) -> dict[str, str]:
    hashes = read_object(workspace.withdrawn).get("sha256")
    return hashes if isinstance(hashes, dict) else {}

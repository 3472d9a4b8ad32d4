"""replace.toml: the tables that draw a campaign's named levels anew."""

from collections.abc import Sequence

from minebank.pipeline.feedback.result import BoardFeedback, Feedback

REPAIRS_FILE = "replace.toml"

_LEAST_SHIFT, _MOST_SHIFT = 0.5, 4
_TINY = 20  # below this rating boards are so small that ratings lie over half a point apart


def shift(board: BoardFeedback, boards: Sequence[BoardFeedback]) -> float:
    """A new board of the same rating most likely plays as rated, so lean only a little away.

    Past the ratings that its chapter has, the chapter's settings may give no board.
    """
    way = -1 if board.excess > 0 else 1
    room = max(way * (one.rating - board.rating) for one in boards if one.chapter == board.chapter)
    points = min(round(abs(board.excess) / 3), int(room), _MOST_SHIFT)
    return way * (points or (_LEAST_SHIFT if board.rating > _TINY else 0))


def is_campaign(found: Feedback) -> bool:
    levels = {board.level for board in found.boards if board.level and board.chapter}
    return len(levels) == len(found.boards)


def advice(found: Feedback) -> str:
    """Say what to do about the named boards."""
    if not found.named:
        return "There is nothing to replace."
    if is_campaign(found):
        return f"To replace them, append {REPAIRS_FILE} to the plan, and make the campaign again."
    return (
        "These boards are not one campaign, so no plan can replace them. "
        "Take them out of your game by id, or put others in their place with minebank pick."
    )


def repairs(found: Feedback) -> str:
    # The first line is empty, since a plan that this is added to may lack its last newline.
    parts = [f"\n# From minebank feedback. {advice(found)}\n"]
    mendable = is_campaign(found)
    for board in sorted(found.named, key=lambda board: board.level or 0):
        note = f"# {board}" if mendable or board.name == board.id else f"# {board.id}: {board}"
        if mendable:
            note += f'\n[[replace]]\nlevel = {board.level}\nid = "{board.id}"'
            note += f"\nshift = {shift(board, found.boards)}"
        parts.append(f"{note}\n")
    return "\n".join(parts)

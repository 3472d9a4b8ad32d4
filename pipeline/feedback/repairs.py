"""replace.toml: the tables that draw a campaign's named levels anew."""

from minebank.pipeline.feedback.result import BoardFeedback, Feedback

REPAIRS_FILE = "replace.toml"

_MOST_SHIFT = 4


def shift(board: BoardFeedback) -> int:
    """A new board of the same rating most likely plays as rated, so lean only a little away."""
    return round(max(-_MOST_SHIFT, min(-board.excess / 3, _MOST_SHIFT)))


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
    for board in sorted(found.named, key=lambda board: board.level or 0):
        note = f"# {board}" if board.name == board.id else f"# {board.id}: {board}"
        if is_campaign(found):
            note += f"\n[[replace]]\nlevel = {board.level}\nshift = {shift(board)}"
        parts.append(f"{note}\n")
    return "\n".join(parts)

"""SessionStart: say where the conversation is. No word of a bug report is repeated here."""

import os

from flow import lookup
from flow.hooks.place import open_flow, shown


def context(cwd: str) -> str:
    flow = open_flow(cwd)
    root = flow.root if flow else next(iter(lookup.checkouts(os.path.realpath(cwd))), None)
    if root is None:
        return ""
    lines = _worktree(root) if lookup.common_dir(root) else []
    if flow:
        lines.append(f"It holds a bugfix-flow flow: state {flow.state}, mode {flow.mode}.")
        lines.append(flow.advice())
    elif os.path.isfile(os.path.join(root, lookup.FOLDER, "pending.json")):
        lines.append(
            "A bugfix-flow flow is pending in this checkout: its bug has no worktree yet. "
            "Next, when the user wants to go on: `bugfix-flow pick --resume` "
            "(the skill bugfix-pick)."
        )
    return "\n".join(lines)


def _worktree(root: str) -> list[str]:
    head = lookup.first_line(os.path.join(lookup.git_dir(root) or root, "HEAD")) or ""
    branch = head.removeprefix("ref: refs/heads/")
    # With reftable storage the file holds a placeholder, and only git can tell the branch.
    on = "" if branch in (head, ".invalid") else f", on the branch {shown(branch)}"
    lines = [
        f"You are in the git worktree {shown(root)}{on}.",
        "Stay inside it: do not edit the repository's other checkouts.",
    ]
    if head and not head.startswith("ref:"):
        lines.append("Warning: HEAD is detached, so a commit made here is on no branch.")
    return lines

"""`new`: a branch and a worktree for it, with no flow."""

from flow import config
from flow.api import which
from flow.api.call import Call, Result, command
from flow.git import refs
from flow.git.repo import require_commits
from flow.git.run import Git
from flow.worktrees import create
from flow.worktrees.registry import Worktree


@command
def new(call: Call, branch: str | None = None, base: str | None = None) -> Result:
    made = make(call, branch, base)
    return {
        "branch": made.branch,
        "base_branch": made.meta and made.meta.base_branch,
        "path": str(made.path),
        "go_to": str(made.path),
    }


def make(call: Call, branch: str | None = None, base: str | None = None) -> Worktree:
    """With no `branch`, a name is made up. A failed hook raises, and keeps the worktree."""
    base_branch, start = _base(call, base)
    return create.new(call.repo, call.config, branch, start, base_branch, call.ui.progress)


def _base(call: Call, base: str | None) -> tuple[str, str]:
    """The branch that the work is meant for, and the commit that it starts from."""
    git = call.repo.git
    if base is None:
        base = refs.current_branch(Git(call.repo.checkout)) or config.trunk(call.repo, call.config)
    if tip := which.branch_tip(call, base):
        return base, tip
    # Work that starts from origin/main is merged into main.
    if tip := which.branch_tip(call, base, "refs/remotes"):
        local = base.partition("/")[2]
        return local if refs.branch_tip(git, local) else base, tip
    require_commits(call.repo)
    raise which.unknown_branch(base)

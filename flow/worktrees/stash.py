"""All worktrees share one stash, so a `git stash pop` in one can take the user's entry."""

import contextlib
import shlex
from collections.abc import Iterator

from flow import text
from flow.git import branches, refs
from flow.git.repo import Repo
from flow.model import Progress


@contextlib.contextmanager
def guard(repo: Repo, progress: Progress) -> Iterator[None]:
    """Save and report each stash entry that vanishes during the block, however that ends."""
    before = branches.stash_entries(repo.git)
    try:
        yield
    finally:
        after = branches.stash_entries(repo.git) if before else {}
        for commit in (commit for commit in before if commit not in after):
            ref, title = f"{refs.OURS}/stash/{commit[:12]}", text.one_line(before[commit])
            refs.set_ref(repo.git, ref, commit)
            progress.notice(
                f"A stash entry vanished during the run: {title}. "
                f"To put it back, run `git stash store -m {shlex.quote(title)} {ref}`."
            )

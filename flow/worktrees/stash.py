"""All worktrees share one stash, so a `git stash pop` in one can take the user's entry.

The list of entries is kept on disk, so the next guard does the work of one that was killed.
"""

import contextlib
import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from flow import text
from flow.git import branches, refs
from flow.git.repo import Repo
from flow.progress import Progress
from flow.store import files, locks

_FOLDER = "stash-guards"


@dataclass(frozen=True)
class Watched:
    entries: dict[str, str]


@contextlib.contextmanager
def guard(repo: Repo, progress: Progress) -> Iterator[None]:
    """Save and report each stash entry that vanishes during the block, however that ends."""
    recover(repo, progress)
    if not (entries := branches.stash_entries(repo.git)):
        yield
        return
    record = repo.control / _FOLDER / f"{os.urandom(6).hex()}.json"
    with locks.claim(record.with_suffix(".lock")):
        files.save(record, Watched(entries))
        pin = refs.private_commit(repo.git, refs.empty_tree(repo.git), "The stash", *entries)
        refs.set_ref(repo.git, _pin(record), pin)
        try:
            yield
        finally:
            _compare(repo, record, progress)


def recover(repo: Repo, progress: Progress) -> None:
    for record in (repo.control / _FOLDER).glob("*.json"):
        with contextlib.suppress(locks.Busy), locks.claim(record.with_suffix(".lock")):
            _compare(repo, record, progress)


def _compare(repo: Repo, record: Path, progress: Progress) -> None:
    watched, after = files.load(record, Watched), branches.stash_entries(repo.git)
    for commit, description in watched.entries.items() if watched else ():
        if commit not in after and refs.resolve(repo.git, commit):
            ref, title = f"{refs.OURS}/stash/{commit[:12]}", text.one_line(description)
            refs.set_ref(repo.git, ref, commit)
            progress.notice(
                f"A stash entry vanished during the run: {title}. "
                f"To put it back, run `git stash store -m {shlex.quote(title)} {ref}`."
            )
    refs.delete_ref(repo.git, _pin(record))
    record.unlink(missing_ok=True)
    record.with_suffix(".lock").unlink(missing_ok=True)


def _pin(record: Path) -> str:
    """Keeps the entries from `git gc` for as long as they are watched."""
    return f"{refs.OURS}/watched/{record.stem}"

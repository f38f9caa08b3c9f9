"""Clear the lock files that a killed git leaves behind. Git never does so itself."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path

from flow.errors import Refused
from flow.git import refs
from flow.git.repo import Repo

_PATIENCE = 10.0
_SETTLED = 0.3  # an editor that has git built in holds a lock for less than this
_CLOCK_SLACK = 2.0  # a process's start time is known only roughly


def clear(root: Path, locks: Sequence[Path], since: float = 0) -> None:
    """Remove `locks`, unless a git that began in `root` after `since` may be their holder."""
    began = time.monotonic()
    while held := [lock for lock in locks if lock.exists()]:
        waited = time.monotonic() - began
        if waited > _SETTLED and not _git_runs_in(root, since):
            for lock in held:
                lock.unlink(missing_ok=True)
            return
        if waited > _PATIENCE:
            raise Refused(
                "git_busy",
                f"Git is at work in {root} and holds {held[0]}. "
                "Let it end, then run the command again.",
            )
        time.sleep(0.05)


def set_ref(repo: Repo, name: str, value: str) -> None:
    """Set a ref of ours that a killed call may have been setting."""
    clear(repo.main, [repo.common / f"{name}.lock"])
    refs.set_ref(repo.git, name, value)


def branch_lock(common: Path, branch: str) -> Path:
    return common / "refs" / "heads" / f"{branch}.lock"


def _git_runs_in(root: Path, since: float) -> bool:
    import psutil

    callers = {parent.pid for parent in psutil.Process().parents()}
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if (
                process.name() == "git"
                and process.pid not in callers
                and process.create_time() >= since - _CLOCK_SLACK
                and Path(process.cwd()) == root
            ):
                return True
    return False

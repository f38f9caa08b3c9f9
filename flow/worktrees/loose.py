"""Find the files of a worktree that git does not hold, and that nothing would make again."""

import filecmp
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from flow import lookup
from flow.git import refs, staging
from flow.git.run import Git
from flow.worktrees import litter, registry, snapshot

_INSTALLERS_MARKS = (".bin", ".package-lock.json", ".modules.yaml", ".yarn-integrity")


def find(root: Path, tree: str) -> list[str]:
    """Files and links, relative to `root`, that are not in `tree`. No link is followed."""
    entries = staging.in_tree(Git(root), tree)
    # A flow archives its own folder. A pending bug, or another tool's files, are not the flow's.
    pattern = "pending.json" if lookup.flow_id(str(root)) else "**/*"
    waiting = (path for path in (root / lookup.FOLDER).glob(pattern) if path.is_file())
    names = (path.relative_to(root).as_posix() for path in waiting)
    return sorted([*_outside(root, entries, entries), *(it for it in names if it not in entries)])


def is_copy(path: Path, original: Path) -> bool:
    if path.is_symlink() or original.is_symlink() or not original.is_file():
        return False
    return filecmp.cmp(path, original, shallow=False)


def _outside(root: Path, entries: dict[str, staging.Entry], held: Collection[str]) -> Iterator[str]:
    known = {prefix for path in entries for prefix in litter.prefixes(path)}
    pending = [name for name in os.listdir(root) if name not in (".git", lookup.FOLDER)]
    while pending:
        name = pending.pop()
        path = root / name
        in_git_folder = ".git" in name.split("/")  # where a branch may be named node_modules
        if name not in known and not in_git_folder and _can_go(root, name):
            continue
        if path.is_symlink() or path.is_file():
            if name not in held:
                yield name
        elif name in entries and (path / ".git").is_file() and registry.admin_of(path):
            yield from (f"{name}/{inner}" for inner in _in_submodule(path))
        elif path.is_dir():
            pending += (f"{name}/{child}" for child in os.listdir(path))


def _can_go(root: Path, name: str) -> bool:
    path = root / name
    if name.endswith("/node_modules") and not path.is_symlink():  # it may be a test's fixture
        return any((path / mark).exists() for mark in _INSTALLERS_MARKS)
    return litter.is_rebuildable(path)


def _in_submodule(root: Path) -> Iterator[str]:
    """What differs from the submodule's commit. Its commits are archived with its clone."""
    git, admin = Git(root), registry.admin_of(root)
    head = refs.resolve(git, "HEAD") if admin and admin.is_dir() else None
    entries = staging.in_tree(git, head) if head else {}
    return _outside(root, entries, entries.keys() - (snapshot.uncommitted(root) if head else ()))

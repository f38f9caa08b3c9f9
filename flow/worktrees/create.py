"""Make a worktree, in steps that a second call takes up wherever a crash left them.

Each thing is marked as ours in the very step that makes it: the branch in its reflog, the git
folder in its lock's reason, and from then on in `Meta`. Nothing without a mark is taken over.
"""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from flow import lookup
from flow.config import Config
from flow.errors import FlowError
from flow.git import branches, refs
from flow.git import worktree as git_worktree
from flow.git.repo import Repo
from flow.git.run import Git, GitError
from flow.model import Progress
from flow.store import events, files, locks
from flow.worktrees import hooks, naming, provision, registry, stale
from flow.worktrees.registry import Meta, Worktree


def create(
    repo: Repo,
    config: Config,
    branch: str,
    path: Path,
    start: str,
    base_branch: str | None,
    progress: Progress,
) -> Worktree:
    path = path.resolve()
    wanted = provision.patterns(repo, config)
    with locks.repository(repo):
        registry.ensure_ignored(repo, config)
        admin, meta = _register(repo, path, Meta(branch, base_branch, files.now(), start))
    with locks.wait(admin / registry.IN_USE):
        meta = registry.meta_in(admin) or meta  # another call may have gone on meanwhile
        if meta.stage == "registered":
            _check_out(repo, path, admin, meta, progress)
            provision.finish_checkout(path, start, config, progress)
            copied = provision.copy_files(repo, path, wanted, progress)
            (admin / "locked").unlink(missing_ok=True)
            meta = replace(meta, copied=tuple(copied), stage="provisioned")
            files.save(admin / registry.META, meta)
            events.append(repo, "worktree.created", branch, path=str(path), base_branch=base_branch)
        if meta.stage == "provisioned":
            site = hooks.Site(repo.main, path, branch, base_branch or "")
            after = f"The worktree is kept at {path}. Mend the hook, then run the command again."
            hooks.run("post_create", config.hooks.post_create, site, progress, after)
            provision.warn_of_missing_hooks(path, progress)
            files.save(admin / registry.META, replace(meta, stage="ready"))
    return registry.at(repo, path)


def new(
    repo: Repo, config: Config, branch: str | None, start: str, base: str, progress: Progress
) -> Worktree:
    if branch is None:
        branch = naming.free_branch(repo, naming.random_name())
    naming.require_new_branch(repo, branch)
    return create(repo, config, branch, naming.place(repo, config, branch), start, base, progress)


def _register(repo: Repo, path: Path, meta: Meta) -> tuple[Path, Meta]:
    """Make the branch and a locked worktree with no files, unless an earlier call did."""
    mark = f"initializing, by bugfix-flow ({naming.digest(f'{meta.branch} {path}')})"
    admin = registry.admin_folders(repo).get(path)
    if admin and (found := registry.meta_in(admin)) and found.branch == meta.branch:
        if found.stage != "registered" or registry.admin_of(path) == admin:
            return registry.at(repo, path).admin, found
        (admin / registry.META).unlink()
    _clear_half_registered(repo, path, mark)
    if path in registry.admin_folders(repo) or (os.path.lexists(path) and not _is_empty(path)):
        raise FlowError(
            "folder_exists",
            f"{path} is taken by something else. Move that away, or choose another branch name.",
        )
    _claim_branch(repo, meta, mark)
    try:
        git_worktree.register(repo.git, path, meta.branch, mark)
    except GitError:
        if all(it.branch != meta.branch for it in git_worktree.listed(repo.git)):
            branches.delete(repo.git, meta.branch, meta.start)
        raise
    admin, meta = registry.require_admin(path), replace(meta, stage="registered")
    files.save(admin / registry.META, meta)
    return admin, meta


def _claim_branch(repo: Repo, meta: Meta, mark: str) -> None:
    tip = refs.branch_tip(repo.git, meta.branch)
    if tip and tip == meta.start and branches.last_reason(repo.git, meta.branch) == mark:
        return
    if tip:
        message = f"The branch {meta.branch} exists already. Choose another name."
        raise FlowError("branch_exists", message)
    stale.clear(repo.main, [stale.branch_lock(repo.common, meta.branch)])
    branches.move(repo.git, meta.branch, meta.start, None, mark)


def _clear_half_registered(repo: Repo, path: Path, mark: str) -> None:
    """Undo a killed `worktree add`. Git cannot: it refuses, or dies on, such an entry."""
    for lock in (repo.common / "worktrees").glob("*/locked"):
        admin = lock.parent
        if lookup.first_line(str(lock)) == mark and not (admin / registry.META).exists():
            pointer = path / ".git"
            unwritten = lookup.first_line(str(pointer)) == ""
            if unwritten or registry.admin_of(path) == admin.resolve():
                pointer.unlink()
            shutil.rmtree(admin)


def _is_empty(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def _check_out(repo: Repo, path: Path, admin: Path, meta: Meta, progress: Progress) -> None:
    stale.clear(path, [admin / "index.lock"])
    if (admin / "index").exists():  # git writes it after the last file
        return
    progress.action(f"Checking out {meta.branch}")
    try:
        git_worktree.populate(Git(path))
    except GitError as error:
        with locks.repository(repo):
            git_worktree.discard(repo.git, path, even_locked=True)
            branches.delete(repo.git, meta.branch, meta.start)
        raise FlowError(
            "checkout_failed",
            f"Git could not check out the files, so no worktree was made: {error.said}\n"
            "Mend that, then run the command again.",
        ) from error

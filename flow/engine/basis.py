"""The commit that a flow's fix is judged against, as the branches move."""

from flow.git import refs
from flow.git.run import Git
from flow.store.records import Record


def of(git: Git, record: Record) -> str:
    """The merge base with the base branch, or the start if the work began after that."""
    if record.journal and record.journal.commit and record.proof:
        return record.proof.base  # the fix may have landed, which moves the merge base
    start, tip = record.start, refs.branch_tip(git, record.base_branch)
    shared = refs.merge_base(git, "HEAD", tip) if tip and tip != start else None
    if not shared or shared == start:
        return start
    if not refs.is_ancestor(git, shared, start):
        return shared
    rebased_away = was_dropped(git, record, start) and not refs.is_ancestor(git, start, "HEAD")
    return shared if rebased_away else start


def was_dropped(git: Git, record: Record, base: str) -> bool:
    """Whether the base branch had this commit, until a reset, an amend or a rebase."""
    from_remote = record.issue and not record.options.base
    if from_remote or record.from_uncommitted or record.options.here or not record.own_worktree:
        return False  # such a flow may have begun ahead of its base branch
    tip = refs.branch_tip(git, record.base_branch)
    return tip is not None and tip != base and not refs.is_ancestor(git, base, tip)

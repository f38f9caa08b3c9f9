"""`ls`, and the part of `status` that any worktree has."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from flow import config, lookup, states
from flow.api.call import Call, Result, command
from flow.git import refs
from flow.store import records
from flow.store.records import Record
from flow.worktrees import measure, registry
from flow.worktrees.registry import Worktree


@command
def ls(call: Call) -> Result:
    worktrees, trunk = registry.linked(call.repo), config.trunk(call.repo, call.config)
    with ThreadPoolExecutor() as pool:
        rows = list(pool.map(lambda worktree: _row(call, worktree, trunk), worktrees))
    return {"worktrees": sorted(rows, key=lambda row: row["created_at"] or "", reverse=True)}


def status(call: Call, worktree: Worktree, base_branch: str) -> Result:
    trunk = config.trunk(call.repo, call.config)
    target = base_branch if refs.branch_tip(call.repo.git, base_branch) else trunk
    return {
        "base_branch": base_branch,
        "trunk": trunk,
        "merge_target": target,
        "created_at": worktree.meta.created_at if worktree.meta else None,
        **asdict(measure.measure(call.repo, worktree, target)),
        "sync_in_progress": registry.operation(worktree.path),
    }


def _row(call: Call, worktree: Worktree, trunk: str) -> Result:
    flow_id = lookup.first_line(str(worktree.admin / lookup.POINTER))
    record = records.load(call.repo, flow_id) if flow_id else None
    known = record or worktree.meta
    base_branch = known.base_branch if known else None
    state = lookup.first_line(str(worktree.path / lookup.FOLDER / "state")) or (
        record and record.state
    )
    return {
        "branch": worktree.branch,
        "base_branch": base_branch,
        "current": worktree.path == call.repo.checkout,
        **asdict(measure.measure(call.repo, worktree, base_branch or trunk)),
        "path": str(worktree.path),
        "created_at": known.created_at if known else None,
        "state": state.lower() if state and state.lower() in states.STATES else None,
        "verdict": _verdict(record),
        "missing": worktree.missing,
    }


def _verdict(record: Record | None) -> str | None:
    if not (record and record.proof):
        return None
    return "accepted" if record.accepted else record.proof.verdict

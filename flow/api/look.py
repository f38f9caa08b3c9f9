"""The commands that show a worktree or a flow. None of them runs what a project configures.

The engine is slow to import, so it is loaded only where there may be a flow.
"""

from flow import lookup, states
from flow.api import overview, which
from flow.api.call import Call, Result, command
from flow.errors import FlowError
from flow.git import diff as diffs
from flow.worktrees import measure, registry
from flow.worktrees.registry import Worktree


@command
def status(call: Call, name: str | None) -> Result:
    found = _worktree(call, name)
    if found and not _may_have_flow(found):
        return overview.plain_status(call, found)
    from flow.api import describe, find
    from flow.engine import locate
    from flow.store import pending

    flow = find.optional(call, _flow_name(found, name))
    if flow is None and name is None:
        if waiting := pending.load(call.repo.checkout):
            return describe.pending(waiting)
        if call.repo.checkout == call.repo.main:
            flow = locate.only(call.repo, call.config, call.ui, "status")
    if flow is None:
        if closed := find.archived(call, name):
            return describe.record(closed)
        if found:
            return overview.plain_status(call, found)
        raise find.no_flow(call, name, "status")
    find.noted(call, flow)
    if not flow.present:
        if flow.record.state not in (states.NO_STATE, "finished") and not flow.record.journal:
            flow.worktree()
        return {}
    return overview.status(call, registry.at(call.repo, flow.root))


@command
def diff(call: Call, name: str | None) -> Result:
    found = _worktree(call, name)
    if not found or _may_have_flow(found):
        from flow.api import find

        name = _flow_name(found, name)
        if not found or find.optional(call, name):
            flow = find.required(call, name, "diff")
            base, now = flow.look()
            return _patch(call, base, now.tree)
    ends = measure.ends(call.repo, found, which.merge_target(call, found))
    return {"branch": registry.branch_of(found), "path": str(found.path)} | _patch(call, *ends)


def _patch(call: Call, old: str, new: str) -> Result:
    return {"diff": diffs.patch(call.repo.git, old, new).decode(errors="surrogateescape")}


def _worktree(call: Call, name: str | None) -> Worktree | None:
    try:
        return which.worktree(call, name)
    except FlowError as error:
        if error.code not in ("no_worktree", "not_a_worktree"):
            raise
        return None


def _may_have_flow(found: Worktree) -> bool:
    half_made = found.meta is not None and found.meta.stage != "ready"
    marks = (found.admin / lookup.POINTER, found.path / lookup.FOLDER)
    return half_made or any(mark.exists() for mark in marks)


def _flow_name(found: Worktree | None, name: str | None) -> str | None:
    """A flow does not answer to its folder's name, but does to its id."""
    if found and name not in (None, ".", found.branch):
        return found.flow_id or name
    return name


@command
def brief(call: Call, name: str | None) -> Result:
    from flow.api import find
    from flow.engine import briefing

    return {"brief": briefing.compose(find.required(call, name, "brief"))}


@command
def report(call: Call, name: str | None) -> Result:
    from flow.api import describe, find
    from flow.store import records
    from flow.store.folder import read_text

    if not find.optional(call, name) and (closed := find.archived(call, name)):
        call.describe = lambda: describe.record(closed)
        home = records.archive(call.repo, closed.id)
        places, then = [home / "folder", home], []
    else:
        flow = find.required(call, name, "report")
        places, then = [flow.folder.path, flow.home], ["verify", flow.record.branch]
    for place in places:
        if content := read_text(place / "verify-report.md"):
            return {"report": content}
    raise FlowError("no_report", "There is no report, because nothing has been verified.", then)

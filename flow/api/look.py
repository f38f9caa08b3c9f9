"""The commands that show a flow. None of them runs anything that a project configures."""

from flow import states
from flow.api import describe, find, overview
from flow.api.call import Call, Result, command
from flow.engine import briefing, locate
from flow.errors import FlowError
from flow.git import diff as diffs
from flow.store import pending, records
from flow.store.folder import read_text
from flow.worktrees import registry


@command
def status(call: Call, name: str | None) -> Result:
    flow = find.optional(call, name)
    if flow is None and name is None:
        if waiting := pending.load(call.repo.checkout):
            return describe.pending(waiting)
        if call.repo.checkout == call.repo.main:
            flow = locate.only(call.repo, call.config, call.ui, "status")
    if flow is None:
        if closed := find.archived(call, name):
            return describe.record(closed)
        raise find.no_flow(call, name, "status")
    find.noted(call, flow)
    if not flow.present:
        if flow.record.state not in (states.NO_STATE, "finished") and not flow.record.journal:
            flow.worktree()
        return {}
    worktree = registry.at(call.repo, flow.root)
    return overview.status(call, worktree, flow.record.base_branch)


@command
def diff(call: Call, name: str | None) -> Result:
    flow = find.required(call, name, "diff")
    base, now = flow.look()
    return {"diff": diffs.patch(flow.git, base, now.tree).decode(errors="surrogateescape")}


@command
def brief(call: Call, name: str | None) -> Result:
    return {"brief": briefing.compose(find.required(call, name, "brief"))}


@command
def report(call: Call, name: str | None) -> Result:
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

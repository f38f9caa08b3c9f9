"""Judge the worktree as it is now. This is the only way to `ready`."""

from dataclasses import replace

from flow import text
from flow.engine import bystander, plan, suite
from flow.engine.flow import Flow
from flow.errors import NeedsInput, Refused
from flow.git import refs
from flow.git.repo import identity
from flow.model import Proof, Target
from flow.proof import circumstances, report
from flow.proof.prove import prove
from flow.store import files
from flow.store.folder import read_text
from flow.store.records import Acceptance
from flow.worktrees.snapshot import Snapshot


def verify(flow: Flow, *, accept: str | None = None, fresh: bool = False) -> None:
    flow.check("verify")
    flow.worktree()
    flow.refuse_mid_operation("verify")
    base, now = flow.look()
    if accept is not None and now.tree == refs.tree_of(flow.git, base):
        raise Refused("nothing_to_land", "Nothing has changed, so there is nothing to accept.")
    refs.set_ref(
        flow.git, flow.verified_ref, refs.private_commit(flow.git, now.tree, "Verified", base)
    )
    proof = _judge(flow, base, now, accepting=accept is not None, fresh=fresh)

    accepted = plan.Situation(flow.record, base, now.tree).accepted
    if accept is not None and proof.verdict != "proven":
        accepted = Acceptance(now.tree, accept, identity(flow.repo), files.now())
    attempts = flow.record.attempts
    if attempts and not attempts[-1].result:
        attempts = (*attempts[:-1], replace(attempts[-1], result=headline(proof)))
    flow.update(proof=proof, accepted=accepted, attempts=attempts, due=None)
    _write_report(flow, proof, accepted)
    flow.event("flow.verified", verdict=proof.verdict, snapshot=now.tree, accepted=accept)
    # The files may have been edited while the tests ran.
    flow.fire("verify", earned=flow.situation().earned)


def headline(proof: Proof) -> str:
    if proof.verdict == "proven":
        return f"proven, with {text.count(len(proof.fail_to_pass), 'test')} from red to green."
    return f"{proof.verdict}. {text.one_line(proof.findings[0].message, 300)}"


def _judge(flow: Flow, base: str, now: Snapshot, *, accepting: bool, fresh: bool) -> Proof:
    record = flow.record
    wanted = record.context["verification_targets"]
    links = {_key(link.target): link.tests for link in flow.notes().targets or ()}
    targets = [Target(target, links.get(_key(target), ())) for target in wanted]
    said = [read_text(flow.home / "bug.md") or "", *wanted]
    said += [record.context[field] for field in ("summary", "reproduction", "expected")]
    try:
        proof = prove(
            suite.of(flow, fresh=fresh),
            base,
            now.tree,
            report="\n".join(said),
            targets=targets,
            check_targets=not record.options.patch,
        )
    except NeedsInput as error:
        if not accepting:  # a person has the last word, even where no test can run
            raise
        proof = circumstances.untested(base, now.tree, wanted, error.message)
    return circumstances.weigh(
        proof,
        removed_targets=[target for target in record.targets if target not in wanted],
        main_changes=bystander.changed_since(flow.repo, record.main_files),
        left_out=now.left_out,
        nested=now.nested,
    )


def _key(target: str) -> str:
    return " ".join(target.casefold().split()).rstrip(".。")


def _write_report(flow: Flow, proof: Proof, accepted: Acceptance | None) -> None:
    copy = flow.home / flow.folder.report_file.name
    reason = accepted.reason if accepted else None
    rendered = report.render(proof, flow.record.context["summary"], reason)
    flow.folder.write_report(rendered, previous=read_text(copy) or "")
    files.write(copy, rendered)

"""Deliver a fix that is ready. Each step is journalled, so that a crash can be resumed.

Until the fix is delivered, any failure leaves the flow `ready`.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from flow import config, text
from flow.engine import close, propose, suite, verify
from flow.engine.flow import Flow
from flow.errors import FlowError, HookFailed, MergeConflict, MergeFailed, Refused
from flow.git import refs
from flow.git.repo import require_identity
from flow.github.pull_text import inert
from flow.proof.merged import broken_by_merge
from flow.store.records import Ending, Journal
from flow.worktrees import apply, commit, land

_HOOK_ROUNDS = 3


def finish(flow: Flow, how: Ending, message: str | None = None, signoff: bool = False) -> None:
    """Ends with the flow finished or, if a commit hook's changes fail, `implementing`."""
    earlier = flow.record.journal
    if not (earlier and earlier.delivered):
        try:
            delivered = _deliver(flow, Journal(how, message=message, signoff=signoff))
        except FlowError as error:
            if flow.record.journal:
                flow.update(journal=None)
                if how == "pr" and error.outcome == "error" and not error.then:
                    error.then = ("finish", flow.record.branch, "--pr")
            raise
        if not delivered:
            return
    close.close(flow)


def _deliver(flow: Flow, wanted: Journal) -> bool:
    for _ in range(_HOOK_ROUNDS):
        base, journal = _begin(flow, wanted)
        route = propose.route(flow, base, target_of(flow)) if journal.how == "pr" else None
        if journal.how == "apply":
            if flow.origin != flow.root:
                flow.progress.step(f"Applying the fix to {flow.origin}")
                _apply(flow, base, journal.snapshot)
        elif made := journal.commit or _commit(
            flow, base, journal, route.pushed if route else None
        ):
            journal = replace(journal, commit=made)
            flow.update(journal=journal)
            if journal.how == "merge":
                _merge(flow, made, journal)
            elif route:
                opened = propose.deliver(flow, route, made, commit_message(flow, journal.message))
                journal = replace(journal, pull_request=opened)
        else:
            flow.update(journal=None)
            flow.progress.notice("A commit hook changed files, so they are verified again.")
            verify.verify(flow)
            if flow.record.state == "ready":
                continue
            return False
        flow.update(journal=replace(journal, delivered=True))
        return True
    raise HookFailed(
        "hook_failed",
        "A commit hook changes the files every time that it runs. Mend it, then finish again.",
    )


def _begin(flow: Flow, wanted: Journal) -> tuple[str, Journal]:
    earlier = flow.record.journal
    flow.check("finish", earned=True)
    land.recover(flow.repo)
    flow.refuse_mid_operation("finish")
    now = flow.situation()
    flow.refuse_if_landed(now)
    flow.check("finish", earned=now.earned)
    _require_possible(flow, wanted.how, now.base)
    journal = replace(wanted, snapshot=now.snapshot, commit=earlier.commit if earlier else None)
    flow.update(journal=journal)
    return now.base, journal


def _require_possible(flow: Flow, how: str, base: str) -> None:
    branch = flow.record.branch
    if how == "apply" and flow.repo.bare and flow.origin == flow.repo.main:
        message = "A bare repository has no checkout to apply the fix to. Merge it instead."
        raise Refused("no_checkout", message, ["finish", branch, "--merge"])
    if how != "apply" and flow.record.from_uncommitted:
        raise Refused(
            "began_uncommitted",
            f"{branch} began from your uncommitted work, which a commit would take along. "
            "Apply the fix to your checkout instead.",
            ["finish", branch, "--apply"],
        )
    if how != "apply":
        require_identity(flow.repo)
    target = target_of(flow)
    if how == "merge" and (others := refs.count_commits(flow.git, f"refs/heads/{target}", base)):
        earlier = f"{text.count(others, 'commit')} from before the fix"
        if target != flow.record.base_branch:
            raise Refused(
                "base_gone",
                f"{flow.record.base_branch} is gone, and merging into {target} would take along "
                f"{earlier}. Keep the branch, or apply the fix alone with --apply.",
                ["finish", branch, "--keep"],
            )
        if flow.was_dropped(base):
            raise Refused(
                "base_rewritten",
                f"{target} was reset or rewritten, and merging would bring back {earlier}. "
                "`sync` moves the fix alone onto it.",
                ["sync", branch],
            )
        if flow.config.general.merge_strategy == "squash" and flow.record.issue:
            message = f"A squash would fold {earlier} into it. Pull {target} first, then finish."
            raise Refused("base_behind", message)
        flow.progress.notice(f"{target} also gets {earlier}.")


def _apply(flow: Flow, base: str, snapshot: str) -> None:
    try:
        apply.apply(flow.origin, base, snapshot)
    except FlowError as error:
        error.then = ("finish", flow.record.branch, "--apply")
        raise


def _commit(flow: Flow, base: str, journal: Journal, pushed: str | None) -> str | None:
    """The commit of the snapshot; None if a hook made it, or the files, something else.

    What is `pushed` is built on and never rewritten, since a push is never forced.
    """
    flow.progress.step("Committing")
    record = flow.record
    asked = journal.message or journal.signoff
    if asked and pushed and refs.tree_of(flow.git, pushed) == journal.snapshot:
        flow.progress.notice("The fix is pushed already, so its commit message stays as it is.")
    try:
        made = commit.commit(
            flow.repo,
            flow.worktree(),
            record.branch,
            pushed or base,
            journal.snapshot,
            commit_message(flow, journal.message),
            signoff=journal.signoff,
            need_message=not pushed and bool(asked or record.issue or record.accepted),
            notice=flow.progress.notice,
        )
    except HookFailed:
        if flow.look()[1].tree == journal.snapshot:
            raise
        return None  # a formatter that fails the commit so that its changes get looked at
    trees = {refs.tree_of(flow.git, made), flow.look()[1].tree}
    return made if trees == {journal.snapshot} else None


def commit_message(flow: Flow, given: str | None) -> str:
    record = flow.record
    subject = text.one_line(inert(f"Fix: {text.one_line(record.context['summary'])}"), 72)
    paragraphs = [(given or "").strip() or subject]
    if record.accepted:
        reason = inert(text.one_line(record.accepted.reason, 500))
        paragraphs.append(f"Accepted, not proven: {reason}")
    issue = propose.issue_name(flow)
    if issue and not re.search(rf"Fixes {re.escape(issue)}\b", paragraphs[0]):
        paragraphs.append(f"Fixes {issue}")
    return "\n\n".join(paragraphs) + "\n"


def target_of(flow: Flow) -> str:
    recorded = flow.record.base_branch
    exists = refs.branch_tip(flow.repo.git, recorded)
    return recorded if exists else config.trunk(flow.repo, flow.config)


def _merge(flow: Flow, made: str, journal: Journal) -> None:
    target, branch = target_of(flow), flow.record.branch
    flow.update(base_branch=target)

    def validate(tree: str) -> None:
        tip = refs.branch_tip(flow.git, target)
        proof = flow.record.proof
        if tip and proof and (broken := broken_by_merge(suite.of(flow), tip, tree, proof)):
            raise MergeFailed(
                "merged_tests_fail",
                f"{target} has moved, and together with {branch} it fails: {text.some(broken)}. "
                f"Nothing was merged. Run `bugfix-flow sync` in {flow.root}, then resume.",
                ["sync", branch],
            )

    flow.progress.step(f"Merging into {target}")
    try:
        _land(flow, made, target, journal, validate)
    except MergeConflict as error:
        error.then = ("sync", branch)
        raise


def _land(
    flow: Flow, made: str, target: str, journal: Journal, validate: Callable[[str], None]
) -> None:
    land.land(
        flow.repo,
        flow.config,
        flow.worktree(),
        made,
        target,
        strategy=flow.config.general.merge_strategy,
        message=commit_message(flow, journal.message),
        validate=validate,
        dir=flow.record.options.dir or "",
        progress=flow.progress,
    )

"""Findings about a flow's surroundings, which no test run can show."""

from collections.abc import Sequence
from dataclasses import replace

from flow import text
from flow.model import Finding, Proof, Severity, Target

CATALOGUE: dict[str, tuple[Severity, str]] = {
    "not_tested": ("review", "Nothing was tested. {problem}"),
    "target_removed": (
        "review",
        "Removed from the verification targets: {names}. Put them back in context.json, "
        "or check that they are no longer wanted.",
    ),
    "main_checkout_changed": (
        "note",
        "Changed in the main checkout meanwhile, and no part of this fix: {names}. "
        "If you did not edit them, the agent did.",
    ),
    "left_out": ("note", "In the worktree, but neither tested nor committed: {names}."),
    "nested_repository": (
        "note",
        "Repositories of their own, so neither tested nor committed: {names}. "
        "If they belong to the fix, delete their .git folders.",
    ),
}


def finding(code, names=(), problem=""):
    severity, sentence = CATALOGUE[code]
    return Finding(code, severity, sentence.format(names=text.some(names), problem=problem))


def about(code, names):
    return [finding(code, names)] if names else []


def untested(base: str, snapshot: str, targets: Sequence[str], why: str) -> Proof:
    """What a person accepts when the tests cannot run at all."""
    found = finding("not_tested", problem=text.one_line(why, 400))
    return Proof("review", base, snapshot, findings=(found,), targets=tuple(map(Target, targets)))


def weigh(
    proof: Proof,
    *,
    removed_targets: Sequence[str],
    main_changes: Sequence[str],
    left_out: Sequence[str],
    nested: Sequence[str],
) -> Proof:
    found = [
        *proof.findings,
        *about("target_removed", removed_targets),
        *about("main_checkout_changed", main_changes),
        *about("left_out", left_out),
        *about("nested_repository", nested),
    ]
    found.sort(key=lambda item: ("failed", "review", "note").index(item.severity))
    from flow.proof.verdict import _verdict

    return replace(proof, verdict=_verdict(found), findings=tuple(found))

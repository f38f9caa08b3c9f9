"""Decide what comes next for a flow. Nothing here reads or writes."""

from dataclasses import dataclass
from typing import Literal

from flow import states
from flow.model import Proof
from flow.store.records import Acceptance, Next, Record

Step = Literal[
    "pick", "implement", "verify", "answer", "review", "out_of_attempts", "ready", "finishing"
]


@dataclass(frozen=True)
class Situation:
    record: Record
    base: str = ""
    snapshot: str = ""
    changed: bool = False  # against the base
    question: str | None = None
    attempts: int = 0  # how many are granted at a time


def current_proof(record: Record, snapshot: str) -> Proof | None:
    """The last verdict, if it is about these files and these targets."""
    proof = record.proof
    if proof is None or proof.snapshot != snapshot:
        return None
    judged = {target.text for target in proof.targets}
    return proof if judged == set(record.context["verification_targets"]) else None


def acceptance(record: Record, snapshot: str) -> Acceptance | None:
    accepted = record.accepted
    return accepted if accepted and accepted.snapshot == snapshot else None


def earned(record: Record, snapshot: str) -> bool:
    proof = current_proof(record, snapshot)
    return bool(acceptance(record, snapshot) or (proof and proof.verdict == "proven"))


def has_attempts(record: Record, granted: int) -> bool:
    if patch := record.options.patch:
        return all(attempt.by != patch for attempt in record.attempts)
    return len(record.attempts) - record.granted_at < granted


def is_stuck(record: Record, snapshot: str) -> bool:
    """Whether the last attempt changed nothing, so that another would do no better."""
    recent = record.attempts[record.granted_at :]
    return bool(recent) and recent[-1].before == snapshot


def next_step(now: Situation) -> Step:
    record = now.record
    proof = current_proof(record, now.snapshot)
    if record.journal:
        return "finishing"
    if record.state == states.NO_STATE:
        return "pick"
    if record.state == "ready" and earned(record, now.snapshot):
        return "ready"
    if now.question:
        return "answer"
    if record.state == "picked":
        return "implement"
    if record.due:
        return record.due
    if (now.changed and not proof) or earned(record, now.snapshot):
        return "verify"
    if proof and proof.verdict == "review":
        return "review"
    if has_attempts(record, now.attempts) and not (proof and is_stuck(record, now.snapshot)):
        return "implement"
    return "out_of_attempts"


def advice(step: Step, record: Record) -> Next:
    """The command that takes `step`, for a person or a skill to follow."""
    by_hand = ["--self"] if record.attempts and record.attempts[-1].by == "self" else []
    ending = "apply" if record.from_uncommitted else record.options.finish or "merge"
    (command, *flags), why = {
        "pick": (["resume"], "Its worktree is not complete yet."),
        "implement": (["implement", *by_hand], "The bug is not fixed yet."),
        "verify": (["verify"], "The files as they are now have no verdict."),
        "answer": (["resume", "--answer", "ANSWER"], "The agent has a question."),
        "review": (
            ["verify", "--accept", "REASON"],
            "A person must decide: accept the findings, or send the fix back with "
            "`implement --feedback TEXT`.",
        ),
        "out_of_attempts": (
            ["resume"],
            "The attempts are used up. `resume` verifies your own edits, then grants more. Or: "
            "`implement --feedback TEXT`, `implement -i`, `verify --accept REASON`, `abandon`.",
        ),
        "ready": (["finish", f"--{ending}"], "The fix is ready to land."),
        "finishing": (["resume"], "A finish was cut short."),
    }[step]
    return Next(step, ("bugfix-flow", command, record.branch, *flags), why)

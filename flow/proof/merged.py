"""Changes that are green alone can be red together, so a merged tree is run before it lands."""

from flow.errors import NeedsInput
from flow.model import Proof
from flow.proof import greens, runners, scope
from flow.proof.bench import Bench
from flow.proof.evidence import Evidence
from flow.proof.inquiry import Inquiry
from flow.proof.results import WHOLE
from flow.proof.split import split
from flow.proof.suite import Suite


def broken_by_merge(suite: Suite, target: str, merged: str, proof: Proof) -> list[str]:
    """What fails on the tree `merged`, but neither on `target` nor in the fix's own `proof`."""
    if not suite.settings.test:
        return []
    parts = split(suite, target, merged)
    bench = Bench(suite, target, parts.trees, scope.limit(suite, parts))
    known = Evidence(parts.change, (), suite.settings.test)
    inquiry = Inquiry(bench, known, runners.traits(suite, merged))
    try:
        inquiry.green(WHOLE)
    except NeedsInput:
        if proof.runs:
            raise
        return []  # it was accepted where no test could run
    evidence = inquiry.evidence
    accepted = {*proof.regressions, *(failure.test for failure in proof.failures)}
    failing = [item.case.id for item in greens.unexcused(evidence)]
    problems = [greens.incompleteness(run, evidence) for run in evidence.of("green")]
    if any(finding.code == "run_incomplete" for finding in proof.findings):
        problems = []
    return [
        *(test for test in failing if test not in accepted),
        *(f"the run {it}" for it in problems if it),
    ]

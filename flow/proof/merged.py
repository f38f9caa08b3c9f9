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

_UNSOUND = {"run_incomplete", "runner_blind", "wrong_tree"}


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
    judged = {finding.code for finding in proof.findings}
    unsound = [it for it in greens.findings(evidence) if it.code in _UNSOUND - judged]
    return [*(test for test in failing if test not in accepted), *(it.message for it in unsound)]

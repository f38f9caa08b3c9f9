"""Changes that are green alone can be red together, so a merged tree is run before it lands."""

from flow.errors import NeedsInput
from flow.git import refs
from flow.model import Proof
from flow.proof import greens
from flow.proof.bench import Bench
from flow.proof.evidence import Evidence
from flow.proof.prove import Inquiry
from flow.proof.results import WHOLE, Side
from flow.proof.split import split
from flow.proof.suite import Suite


def broken_by_merge(suite: Suite, target: str, merged: str, proof: Proof) -> list[str]:
    """What fails on the tree `merged`, but neither on `target` nor in the fix's own `proof`."""
    if not suite.settings.test:
        return []
    trees: dict[Side, str] = {"baseline": refs.tree_of(suite.repo.git, target), "green": merged}
    change = split(suite, target, merged).change
    inquiry = Inquiry(Bench(suite, target, trees), Evidence(change, (), suite.settings.test))
    try:
        inquiry.green(WHOLE)
    except NeedsInput:
        if proof.runs:
            raise
        return []  # it was accepted where no test could run
    evidence = inquiry.evidence
    known = {*proof.regressions, *(failure.test for failure in proof.failures)}
    failing = [item.case.id for item in greens.failing(evidence) if not item.is_excused]
    problems = [greens.incompleteness(run, evidence) for run in evidence.of("green")]
    if any(finding.code == "run_incomplete" for finding in proof.findings):
        problems = []
    return [
        *(test for test in failing if test not in known),
        *(f"the run {it}" for it in problems if it),
    ]

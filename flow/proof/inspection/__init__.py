from collections.abc import Sequence

from flow.model import Failure, Finding
from flow.proof.evidence import Evidence
from flow.proof.split import Split
from flow.proof.suite import Suite


def findings(
    suite: Suite, base: str, parts: Split, evidence: Evidence, fail_to_pass: Sequence[Failure]
) -> list[Finding]:
    return []

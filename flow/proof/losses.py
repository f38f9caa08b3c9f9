"""Tests that passed on the base and no longer vouch for the code, and new ones that never did."""

from collections import defaultdict
from collections.abc import Iterator

from flow.model import Finding
from flow.proof import greens, sources
from flow.proof.evidence import Evidence
from flow.proof.findings import about, finding
from flow.proof.results import Case, Run


def broken_on_cross(evidence: Evidence) -> list[Case]:
    """What passed on the baseline, and failed in every cross run."""
    baseline, crosses = evidence.baseline, evidence.last_of("cross")
    if not baseline or not crosses:
        return []
    first = crosses[0]
    loaded = {case.file for case in baseline.having("passed")}
    return [
        case
        for case in first.having("failed")
        if not greens.flips(case, first, crosses)
        and (
            first.coarse
            or baseline.status(case, first) == "passed"
            or (case.is_load_failure and case.file in loaded)
        )
    ]


def findings(evidence: Evidence) -> Iterator[Finding]:
    baseline, green, crosses = evidence.baseline, evidence.green, evidence.last_of("cross")
    if not baseline or not green:
        return
    for run in crosses:
        if problem := greens.incompleteness(run, evidence):
            yield finding("cross_incomplete", problem=problem)
    broken = broken_on_cross(evidence)
    yield from about("old_test_fails", [case.id for case in broken])
    cross = crosses[0] if crosses else None
    unloaded = {case.file for case in (*broken, *green.cases) if case.is_load_failure}
    named = defaultdict(list)
    for case in baseline.having("passed"):
        if case.file not in unloaded and (code := _fate(case, baseline, green, cross)):
            named[code].append(case.id)
    if evidence.change.cross is not None and not cross:  # the proof ended before it could tell
        named.pop("test_lost", None)
    for code, names in named.items():
        yield from about(code, names)
    parked = [case.id for case in green.cases if _is_parked(case, green, baseline, evidence)]
    yield from about("new_test_parked", parked)


def _fate(case: Case, baseline: Run, green: Run, cross: Run | None) -> str | None:
    """The code of the finding that a test of the baseline belongs in, if any."""
    if cross and (cross.problem or not case.within(cross.scope)):
        cross = None
    for run in (green, cross):
        if run and run.status(case, baseline) in ("skipped", "xfailed"):
            return "test_skipped"
    if cross and case.function not in cross.functions:
        return "test_lost"
    if case.function in green.functions:
        rows = green.functions[case.function]
        has_no_rows = len(rows) == 1 and rows[0].status == "skipped"  # as pytest shows it
        return "test_skipped" if has_no_rows else None
    if not cross:
        return "test_lost"
    return None if cross.status(case, baseline) == "failed" else "tests_removed"


def _is_parked(case: Case, green: Run, baseline: Run, evidence: Evidence) -> bool:
    if case.status not in ("skipped", "xfailed") or baseline.find(case, green):
        return False
    if case.status == "xfailed":
        return evidence.is_written(case, baseline) or case.file in evidence.change.tests
    written = evidence.change.written.get(case.function)
    return written is not None and sources.is_always_skipped(written.source)

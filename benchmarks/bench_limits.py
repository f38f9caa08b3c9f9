"""How soon a huge report is refused, and what a gigabyte of output costs a whole flow."""

import time

from benchmarks.harness import Ratio, launch, seconds
from tests.crashes import floods
from tests.project import Project

SOURCES = {
    "an agent": floods.from_command,
    "a preset": floods.from_preset,
    "the tests": floods.from_tests,
}
SHAPES = {"one line": floods.one_line, "200-byte lines": floods.lines}


def run(folder):
    yield from refusals(Project(folder / "reports"))
    for source, arrange in SOURCES.items():
        for shape, flood in SHAPES.items():
            project = Project(folder / f"{arrange.__name__}-{flood.__name__}")
            took, peak = measured(project, arrange(project, flood(floods.GIGABYTE)))
            log = floods.largest_log(project) / 1e6
            name = f"1 GB from {source} in {shape} ({took:.0f} s, log {log:.1f} MB): memory / cap"
            yield Ratio(name, peak / 1e6, floods.MEMORY / 1e6, "MB", at_most=1)


def refusals(project):
    report = project.folder / "report.txt"
    report.write_text("It crashes.\n" * (50_000_000 // 12))

    def refuse(name):
        with report.open("rb") as stdin:
            result = project.spawn("pick", "--auto", "--file", name, stdin=stdin)
        assert result.error["code"] == "report_too_large"

    for source, name in {"a file": report, "stdin": "-"}.items():
        took = seconds(lambda name=name: refuse(name))
        yield Ratio(f"refusing a 50 MB report from {source} / 3 s", took, 3, "s", at_most=1)


def measured(project, args):
    """The seconds that a flow takes to be ready, and the peak memory of its largest process."""
    began = time.perf_counter()
    _, peak = launch(["bugfix-flow", *args], cwd=project.repo, preexec_fn=floods.capped(1800))
    return time.perf_counter() - began, peak

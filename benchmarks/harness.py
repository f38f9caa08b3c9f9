"""What the benchmarks share. Each `bench_*.py` has a `run(folder)` that yields its ratios."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
LAUNCHER = """\
import resource, subprocess, sys
subprocess.check_call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Ratio:
    name: str
    ours: float
    other: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def value(self):
        return self.ours / self.other

    @property
    def met(self):
        return (self.at_least or 0) <= self.value <= (self.at_most or float("inf"))

    def __str__(self):
        target = f"at most {self.at_most:g}" if self.at_most else f"at least {self.at_least:g}"
        figures = f"{self.ours:.3g} / {self.other:.3g} {self.unit}"
        mark = "met " if self.met else "MISS"
        return f"{mark} {self.value:6.2f}x  {target:13} {self.name} ({figures})"


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def launch(argv, **options):
    """The lines that a command prints, and the peak bytes of its largest process.

    A process's peak starts at its parent's, so a small launcher stands between it and us.
    """
    argv = [sys.executable, "-c", LAUNCHER, *argv]
    done = subprocess.run(
        argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    *said, peak = done.stdout.splitlines()
    return said, int(peak) * MAXRSS_UNIT


def side_by_side(*works, rounds):
    """Each work's median time. They take turns, so that a change in load falls on all alike."""
    for work in works:
        work()
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]

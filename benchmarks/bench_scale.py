"""What a large or unruly suite costs our own process, the runner's aside."""

import json
import sys

from benchmarks.harness import MAXRSS_UNIT, Ratio, launch
from tests.project import FIX, PROJECT, Project
from tests.support import write

MANY = """\
import unittest

import calc


class Many(unittest.TestCase):
    pass


for number in range({count}):
    setattr(Many, f"test_{{number}}", lambda self: self.assertEqual(calc.double(2), 4))
"""
FLOOD = """\
import subprocess
import sys

subprocess.Popen(["sleep", "600"])
for _ in range({megabytes}):
    sys.stdout.write(("x" * 1023 + "\\n") * 1024)
"""
MEASURED = """\
import resource, sys
from flow.cli.main import run
run(["prove", "--json"])
usage = resource.getrusage(resource.RUSAGE_SELF)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def cost(folder, tests):
    """Our CPU seconds and peak megabytes for one proof."""
    project = Project(folder, PROJECT | {"test_more.py": tests})
    write(project.repo, FIX)
    (result, figures), _ = launch([sys.executable, "-c", MEASURED], cwd=project.repo)
    assert json.loads(result)["proof"]["verdict"] == "proven", result
    cpu, peak = map(float, figures.split())
    return cpu, peak * MAXRSS_UNIT / 1e6


def run(folder):
    small, large = (cost(folder / str(n), MANY.format(count=n)) for n in (5_000, 50_000))
    yield Ratio("time for 50,000 tests, over 5,000", large[0], small[0], "s of CPU", 12)
    yield Ratio("memory for 50,000 tests, over 5,000", large[1], small[1], "MB", 12)
    little, much = (cost(folder / f"{n}MB", FLOOD.format(megabytes=n)) for n in (10, 1024))
    yield Ratio("memory when each run prints 1 GB, over 10 MB", much[1], little[1], "MB", 1.25)

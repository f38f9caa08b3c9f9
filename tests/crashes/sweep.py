"""List the points at which a command can be killed, and try them one by one."""

import collections
import os
import random
import shutil
import tempfile
import time

from tests.crashes.launcher import RANDOM, REF_UPDATE, Point, launch
from tests.support import user_environment

_READS = """
    cat-file check-attr check-ignore check-ref-format config diff diff-tree for-each-ref log
    ls-files ls-tree merge-base rev-list rev-parse status var version
"""
_READ_ONLY = {f"git {name}" for name in [*_READS.split(), "worktree list"]}
# These change only an index of our own, or add objects that nothing refers to yet.
_PRIVATE = {f"git {name}" for name in ("add", "write-tree", "commit-tree", "mktree", "merge-tree")}


def kind_of(point):
    if point.step in (RANDOM, REF_UPDATE):
        return "random" if point.step == RANDOM else "locked"
    if point.step.startswith("git "):
        return "read" if point.step in _READ_ONLY | _PRIVATE else "git"
    return "program" if point.step.startswith("start ") else "write"


def points_of(steps, moments, seed):
    points = []
    for step, count in sorted(collections.Counter(steps).items()):
        whens = ["before", "after", *["during"] * step.startswith("write ")]
        whens = ["during"] if step == REF_UPDATE else whens
        points += [Point(when, step, n) for n in range(1, count + 1) for when in whens]
    chance = random.Random(seed)
    return points + [Point("during", RANDOM, round(chance.random(), 4)) for _ in range(moments)]


def sample(points, size, seed):
    """Up to `size` points, taken from each kind in turn."""
    points = random.Random(seed).sample(points, len(points))
    seen, turns = collections.Counter(), {}
    for point in points:
        seen[kind_of(point)] += 1
        turns[point] = seen[kind_of(point)]
    return sorted(points, key=turns.get)[:size]


class Bench:
    """One scenario, prepared once. It is put back at the same path, which worktrees record."""

    def __init__(self, kind, parent):
        self.live, self.prepared = parent / "live", parent / "prepared"
        env = user_environment(self.live / "home") | {"TMPDIR": str(self.live / "tmp")}
        os.environ.clear()
        os.environ.update(env)
        (self.live / "tmp").mkdir()
        tempfile.tempdir = env["TMPDIR"]
        self.scenario = kind(self.live)
        self.scenario.prepare()
        shutil.copytree(self.live, self.prepared, symlinks=True)
        self.whole = launch(self.live, self.scenario.args, Point("during", REF_UPDATE, 0))
        assert self.whole.code == kind.exit_code, self.whole.result or self.whole.said
        self.scenario.check()

    def attempt(self, point):
        """Whether the kill came before the command's end, and what then went wrong."""
        shutil.rmtree(self.live)
        shutil.copytree(self.prepared, self.live, symlinks=True)
        self.scenario.reset()
        ran = launch(self.live, self.scenario.args, point, self.whole.seconds)
        try:
            if ran.killed:
                if point.step == REF_UPDATE:
                    time.sleep(1)  # sooner, a ref named after a new commit would get the same name
                self.scenario.recover()
            else:
                as_usual = ran.code == self.scenario.exit_code
                assert as_usual, f"it failed by itself: {ran.result or ran.said}"
            self.scenario.check()
        except AssertionError as error:
            return ran.killed, str(error)
        finally:
            self.scenario.end_strays()
        return ran.killed, None

"""Our verdict on real and on scripted fixes, beside those of the two usual gates.

The gates run in the agent's worktree as it was left, and go by the test command's exit code:
"green" runs the suite, and "red first" also runs it with the change's tests on the old code.
"""

import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from flow.proof.change.sides import Sides
from tests.releases.fixes import FIXES
from tests.releases.library import BUGS, Release
from tests.support import git

COLUMNS = ("ours", "green", "red first")


def run(folder, only=()):
    passed, total = Counter(), Counter()
    yield f"{'':7}{'fix':42}{'green':8}{'red first':11}ours"
    for bug in BUGS:
        rows = [(bug, None), *((name, fix) for name, fix in FIXES.items() if fix.bug == bug)]
        if not (rows := [row for row in rows if not only or row[0] in only]):
            continue
        release = Release(folder / bug, bug)
        for name, fix in rows:
            kind = "real" if not fix else "false" if fix.finding else "honest"
            result, green, red_first = _try(release, name, fix)
            verdict = result.proof["verdict"]
            total[kind] += 1
            lets = zip(COLUMNS, (verdict == "proven", green, red_first), strict=True)
            passed.update((kind, column) for column, through in lets if through)
            said = verdict if verdict == "proven" else f"{verdict}: {result.findings[0]}"
            mark = "" if _is_expected(result, release, fix) else "  UNEXPECTED"
            yield f"{kind:7}{name:42}{_word(green):8}{_word(red_first):11}{said}{mark}"
    for kind, count in total.items():
        each = ", ".join(f"{column} {passed[kind, column]}" for column in COLUMNS)
        yield f"Let through, of {count} {kind} fixes: {each}"


def _word(through):
    return "pass" if through else "stop"


def _is_expected(result, release, fix):
    if fix and fix.finding:
        return fix.finding in result.findings and result.state != "ready"
    return result.proof["verdict"] == ("proven" if fix else release.bug["verdict"])


def _try(release, name, fix):
    work, flags = (fix.work(release), fix.flags(release)) if fix else (release.upstream(), [])
    result = release.attempt(work, *flags, "--branch", f"fix/{name}")
    assert result.get("proof"), result
    green = _is_green(release, Path(result.path))
    red_first = green and _fails_on_the_old_code(release, result)
    release.git("checkout", "--", ".")  # one of the agents edits the main checkout
    return result, green, red_first


def _is_green(release, folder):
    env = os.environ | release.variables | {"PYTHONDONTWRITEBYTECODE": "1"}
    env["PYTEST_DEBUG_TEMPROOT"] = str(release.repo.parent)  # our runs cannot write in the home
    env["PYTHONPATH"] = os.pathsep.join([str(folder / "src"), str(folder)])
    done = subprocess.run(
        release.bug["test_command"], shell=True, cwd=folder, env=env, capture_output=True
    )
    return done.returncode == 0


def _fails_on_the_old_code(release, result):
    """Only the code goes back. The suite is green with the fix, so any failure is a new red."""
    worktree, copy = Path(result.path), Path(f"{result.path}-old")
    base, snapshot = result.proof["base"], result.proof["snapshot"]
    shutil.copytree(worktree, copy, symlinks=True)
    sides = Sides(release.bug["test_command"], "", ())
    changed = git(worktree, "diff", "--name-only", "--no-renames", base, snapshot).splitlines()
    for path in (path for path in changed if sides.kind(path) == "code"):
        (copy / path).unlink(missing_ok=True)
        if git(worktree, "ls-tree", base, path):
            (copy / path).write_text(git(worktree, "show", f"{base}:{path}") + "\n")
    try:
        return not _is_green(release, copy)
    finally:
        shutil.rmtree(copy)

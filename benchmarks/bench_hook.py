"""The PreToolUse hook, which runs before each tool call, against Python's own start-up."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Ratio, side_by_side
from tests.project import FIX, Project

HOOKS = Path(__file__).parents[1] / "hooks/hooks.json"


def run(folder):
    worktree = Project(folder).implementing(FIX)
    line = json.loads(HOOKS.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

    def start(argv, stdin=b""):
        done = subprocess.run(argv, input=stdin, capture_output=True, check=True)
        assert not done.stderr, done.stderr
        return done.stdout

    def hook(tool, **given):
        event = {"cwd": str(worktree), "tool_name": tool, "tool_input": given}
        return start(["sh", "-c", line], json.dumps(event).encode())

    assert b'"deny"' in hook("Bash", command="git stash"), "the hook does not see the flow"
    tests = f"cd {worktree} && python -m pytest -q test_add.py 2>&1 | tail -20 > /tmp/last-run"
    edit = {"file_path": f"{worktree}/calc.py", "old_string": "a - b", "new_string": "a + b"}
    python, *times = side_by_side(
        lambda: start([sys.executable, "-c", "import json"]),
        lambda: hook("Bash", command=tests),
        lambda: hook("Edit", **edit),
        rounds=100,
    )
    for tool, ours in zip(("Bash", "Edit"), times, strict=True):
        name = f"PreToolUse hook on {tool} / python -c 'import json'"
        yield Ratio(name, ours * 1000, python * 1000, "ms", at_most=1.5)

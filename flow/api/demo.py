"""`demo`: the real engine on a small repository, with two recorded attempts for an agent."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from flow.api import start
from flow.api.call import Call, Result, command
from flow.api.flags import Flags
from flow.git import fresh
from flow.store import files
from flow.store.records import Options

REPORT = """\
A duration with two units loses the first one

Steps to reproduce: seconds("1h30m")
Actual: 1800
Expected: 5400
"""

_CODE = """\
import re

UNITS = {"s": 1, "m": 60, "h": 3600}


def seconds(text):
    total = 0
    for amount, unit in re.findall(r"(\\d+)([smh])", text):
        total = int(amount) * UNITS[unit]
    return total
"""

_TEST = """\
import unittest

from duration import seconds


class Seconds(unittest.TestCase):
    def test_minutes(self):
        self.assertEqual(seconds("90m"), 5400)

    def test_hours(self):
        self.assertEqual(seconds("2h"), 7200)
"""

_NEW_TEST = """
    def test_two_units(self):
        self.{}
"""

_PROJECT = {".gitignore": "__pycache__/\n", "duration.py": _CODE, "test_duration.py": _TEST}
_ATTEMPTS = (
    # The suite is green, but the bug is still there and the new test could never fail.
    {
        "duration.py": _CODE.replace(", text)", ", text.strip())"),
        "test_duration.py": _TEST + _NEW_TEST.format('assertGreater(seconds("1h30m"), 0)'),
    },
    {
        "duration.py": _CODE.replace("total = int", "total += int"),
        "test_duration.py": _TEST + _NEW_TEST.format('assertEqual(seconds("1h30m"), 5400)'),
    },
)
_REPLAY = 'cp -R "$0/$BUGFIX_FLOW_ATTEMPT/." . && echo "Fixed. All tests pass."'


@command
def demo(call: Call, agent: str | None = None) -> Result:
    """The repository is left in place, so that the flow can be looked at and finished."""
    home = Path(tempfile.mkdtemp(prefix="bugfix-flow-demo-")).resolve()
    repo, notice = home / "duration", call.ui.progress.notice
    _lay_out(repo, _PROJECT)
    fresh.repository(repo, "Demo", "demo@example.invalid")
    notice(f"A small repository with a bug is in {repo}\nThe report: {REPORT.splitlines()[0]}")
    attempts = None
    if agent is None:
        for attempts, attempt in enumerate(_ATTEMPTS, 1):
            _lay_out(home / "recorded" / str(attempts), attempt)
        agent = shlex.join(["sh", "-c", _REPLAY, str(home / "recorded")])
        notice('Two recorded attempts stand in for an agent. Both say "Fixed. All tests pass."')
    os.environ["BUGFIX_FLOW_DIR"] = str(home / "settings")  # not the user's hooks and cache
    test = shlex.join([sys.executable, "-m", "unittest", "discover"])
    options = Options(agent=agent, test=test, attempts=attempts)
    given = Flags(mode="auto", options=options)
    return start.start(Call(repo, call.ui), start.Report(REPORT), given) | {"repository": str(repo)}


def _lay_out(folder: Path, contents: dict[str, str]) -> None:
    for name, content in contents.items():
        files.write(folder / name, content)

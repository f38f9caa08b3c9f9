"""Flows whose agent or tests print a great deal, and the caps to run them under."""

import os
import resource
import shutil

from tests.project import BUG, FIX

MEMORY = 500_000_000
GIGABYTE = 1_000_000_000
EVENT = '{"type":"assistant","message":{"id":"m%.0f","usage":{"output_tokens":1},"pad":"PAD"}}'


def capped(seconds=60):
    """A `preexec_fn` that caps each process's memory and processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    return cap


def one_line(size):
    return f"head -c {size} /dev/zero; echo"


def lines(size):
    """Lines of about 200 bytes, each of which Claude Code's preset takes for a new model call."""
    return f"seq -f '{EVENT.replace('PAD', 'x' * 120)}' {size} | head -c {size}; echo"


def from_command(project, flood):
    return ["--auto", BUG, "--agent", project.agent((FIX, flood))]


def from_preset(project, flood):
    """Puts a stand-in for the client first on PATH."""
    client = project.folder / "bin/claude"
    client.parent.mkdir()
    client.write_text(f"#!/bin/sh\nexec {project.agent((FIX, flood))}\n")
    client.chmod(0o755)
    os.environ["PATH"] = f"{client.parent}{os.pathsep}{os.environ['PATH']}"
    assert shutil.which("claude") == str(client)
    return ["--auto", BUG, "--agent", "claude"]


def from_tests(project, flood):
    """Only the run of the fixed code floods."""
    script = project.folder / "flood.sh"
    script.write_text(f"if grep -q 'a + b' calc.py; then {flood}; fi\n")
    test = f"sh {script}; python -m unittest discover"
    return ["--auto", BUG, "--agent", project.agent(FIX), "--test", test]


def largest_log(project):
    return max(path.stat().st_size for path in project.repo.rglob("*.log"))

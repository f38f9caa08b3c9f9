"""The test runners that we can read. To add one, subclass `Runner` in a file and list it here."""

from pathlib import Path

from flow.proof.runners import javascript, native
from flow.proof.runners.base import Runner
from flow.proof.runners.base import Traits as Traits
from flow.proof.runners.junit import JUnit
from flow.proof.runners.python import Pytest, Unittest
from flow.proof.runners.unknown import Unknown
from flow.proof.suite import Suite

_RUNNERS: tuple[type[Runner], ...] = (Pytest, Unittest, *native.RUNNERS, JUnit, *javascript.RUNNERS)


def choose(command: str, junit: str | None = None) -> type[Runner]:
    fallback = JUnit if junit else Unknown
    return next((runner for runner in _RUNNERS if runner.accepts(command)), fallback)


def traits(suite: Suite, tree: str | Path) -> Traits:
    """What the suite's command can do in `tree`, which is a git tree or a checkout."""
    command = suite.settings.test or ""
    runner = choose(command, suite.settings.junit)
    return Traits(runner.narrows or "{files}" in command, runner.locates)

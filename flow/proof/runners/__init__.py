"""The test runners that we can read. To add one, subclass `Runner` in a file and list it here."""

from flow.proof.runners import javascript
from flow.proof.runners.base import Runner
from flow.proof.runners.junit import JUnit
from flow.proof.runners.python import Pytest, Unittest
from flow.proof.runners.unknown import Unknown

_RUNNERS: tuple[type[Runner], ...] = (Pytest, Unittest, JUnit, *javascript.RUNNERS)


def choose(command: str) -> type[Runner]:
    return next((runner for runner in _RUNNERS if runner.accepts(command)), Unknown)


def can_narrow(command: str) -> bool:
    return choose(command).narrows or "{files}" in command

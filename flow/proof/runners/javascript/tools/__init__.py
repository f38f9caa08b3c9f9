"""To add a runner, subclass `Tool` in a file here, list it, and write its probe."""

from flow.proof.runners.javascript.tools.base import Tool as Tool
from flow.proof.runners.javascript.tools.jest import Jest
from flow.proof.runners.javascript.tools.mocha import Mocha
from flow.proof.runners.javascript.tools.node import NodeTest
from flow.proof.runners.javascript.tools.tape import Tape
from flow.proof.runners.javascript.tools.vitest import Vitest

TOOLS: tuple[type[Tool], ...] = (NodeTest, Jest, Vitest, Mocha, Tape)

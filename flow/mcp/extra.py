"""Say how to add the SDK to this installation."""

import shlex

from flow.errors import FlowError
from flow.setup import installation

PACKAGES = ("mcp", "mcp_types", "anyio", "pydantic")


def missing() -> FlowError:
    own = installation.current()
    where = "" if own.origin else ", in a clone of bugfix-flow"
    return FlowError(
        "missing_extra",
        f"The MCP server needs the extra `mcp`. To install it, run this{where}:\n"
        f"  {shlex.join(installation.with_extra(own, 'mcp'))}",
    )

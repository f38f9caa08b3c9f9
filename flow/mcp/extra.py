"""Say how to add the SDK to this installation.

The project is in no package index, so the command names the source that it was installed from.
"""

import json
import shlex
import sys
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from flow.errors import FlowError

PACKAGES = ("mcp", "mcp_types", "anyio", "pydantic")


def missing() -> FlowError:
    own = metadata.distribution("bugfix-flow")
    origin = json.loads(own.read_text("direct_url.json") or "{}")
    installer = _installer(Path(sys.prefix), (own.read_text("INSTALLER") or "").strip())
    where = "" if origin else ", in a clone of bugfix-flow"
    return FlowError(
        "missing_extra",
        f"The MCP server needs the extra `mcp`. To install it, run this{where}:\n"
        f"  {shlex.join([*installer, *requirement(origin)])}",
    )


def _installer(prefix: Path, recorded: str) -> list[str]:
    if (prefix / "pipx_metadata.json").exists():
        return ["pipx", "install", "--force"]
    if (prefix / "uv-receipt.toml").exists():
        return ["uv", "tool", "install", "--force"]
    if recorded == "uv":
        return ["uv", "pip", "install", "--python", sys.executable]
    return [sys.executable, "-m", "pip", "install"]


def requirement(origin: dict[str, Any]) -> list[str]:
    """An installer's arguments for the source in a `direct_url.json`, with the extra."""
    if not (url := origin.get("url")):
        return [".[mcp]"]
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs.get('requested_revision') or vcs['commit_id']}"
    elif url.startswith("file:"):
        editable = ["--editable"] if origin.get("dir_info", {}).get("editable") else []
        return [*editable, f"{unquote(urlsplit(url).path)}[mcp]"]
    return [f"bugfix-flow[mcp] @ {url}"]

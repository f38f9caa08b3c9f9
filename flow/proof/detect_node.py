"""The test command of a Node project, and the members of its workspace."""

import json
import re
from pathlib import Path
from typing import Any

from flow.worktrees.environment.interpreter import read


def package_json(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(read(folder / "package.json"))
    except ValueError:
        return {}
    return manifest if isinstance(manifest, dict) else {}


def workspace_patterns(root: Path) -> list[str]:
    npm = package_json(root).get("workspaces")
    npm = npm.get("packages") if isinstance(npm, dict) else npm
    found = [item for item in npm if isinstance(item, str)] if isinstance(npm, list) else []
    pnpm = re.search(r"(?ms)^packages:(.*?)(?:^\w|\Z)", read(root / "pnpm-workspace.yaml"))
    return found + (re.findall(r"""(?m)^\s*-\s*["']?([^"'#\s]+)""", pnpm[1]) if pnpm else [])


def test_command(folder: Path) -> str | None:
    scripts = package_json(folder).get("scripts")
    script = scripts.get("test") if isinstance(scripts, dict) else None
    works = isinstance(script, str) and script.strip() and "no test specified" not in script
    return "npm test" if works else None

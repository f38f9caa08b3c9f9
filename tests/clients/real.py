"""The real Claude Code and Codex, pinned, and cut off from the developer's key and settings."""

import functools
import os
import subprocess
from pathlib import Path

from tests.downloads import CACHE, download_env, exclusively, needs

PACKAGES = ("@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3")
needs_node = needs("node", "npm")

_CODEX_CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""


@functools.cache
def programs():
    """The folder that holds `claude` and `codex`. They are installed on first use."""
    folder = CACHE / "-".join(["clients", *(name.rpartition("@")[2] for name in PACKAGES)])
    with exclusively("clients"):
        if not (folder / "complete").exists():
            argv = ["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", *PACKAGES]
            subprocess.run(argv, env=download_env(), check=True)
            (folder / "complete").touch()
    return folder / "node_modules" / ".bin"


def environment(server):
    """Built from nothing but the test's scratch home: both clients talk to `server` alone."""
    home = Path(os.environ["HOME"])
    for name in (".codex", "tmp"):
        (home / name).mkdir(exist_ok=True)
    (home / ".codex/config.toml").write_text(_CODEX_CONFIG.format(url=server.url))
    return {
        "PATH": f"{programs()}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": server.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "MOCK_KEY": "dummy",
    }

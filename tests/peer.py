"""agent-worktree (`wt`), whose commands ours are compared with. The version is pinned."""

import os
import platform
import subprocess
from pathlib import Path

from tests import downloads

VERSION = "0.13.6"


def program():
    """The path of the binary, which is installed once into the tests' cache."""
    machine = "x64" if platform.machine() == "x86_64" else "arm64"
    package = f"@nekocode/agent-worktree-{platform.system().lower()}-{machine}"
    folder = downloads.CACHE / f"agent-worktree-{VERSION}"
    binary = folder / "node_modules" / package / "bin" / "wt"
    with downloads.exclusively("agent-worktree"):
        if not (folder / "installed").exists():
            folder.mkdir(parents=True, exist_ok=True)
            flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
            argv = ["npm", "install", *flags, f"{package}@{VERSION}"]
            done = subprocess.run(
                argv, env=downloads.download_env(), capture_output=True, text=True
            )
            assert not done.returncode, done.stderr
            binary.chmod(0o755)
            (folder / "installed").touch()
    return binary


def environment():
    """The current environment, with a folder for `wt` in its scratch home.

    `wt` asks the network for a newer version, unless its marker file is less than a day old.
    """
    folder = Path.home() / ".agent-worktree"
    folder.mkdir(exist_ok=True)
    (folder / "last_update_check").touch()
    return {**os.environ, "AGENT_WORKTREE_DIR": str(folder)}

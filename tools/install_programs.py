"""Install from conda-forge, into the tests' cache, the programs that this machine lacks."""

import shutil
import subprocess
import sys

import platformdirs

PREFIX = platformdirs.user_cache_path("bugfix-flow-tests") / "programs"
PACKAGES = {
    "node": "nodejs=20",
    "cargo": "rust",
    "go": "go-nocgo",
    "zsh": "zsh",
    "fish": "fish",
    "pwsh": "powershell",
    "act": "act",
    "actionlint": "actionlint",
}

missing = [
    package
    for program, package in PACKAGES.items()
    if not (shutil.which(program) or (PREFIX / "bin" / program).exists())
]
if missing and not shutil.which("micromamba"):
    sys.exit(f"Install micromamba, or these with your own package manager: {', '.join(missing)}")
if missing:
    action = "install" if (PREFIX / "conda-meta").exists() else "create"
    channel = ["--override-channels", "--channel", "conda-forge"]
    argv = ["micromamba", action, "--yes", "--quiet", "--prefix", PREFIX, *channel, *missing]
    sys.exit(subprocess.run(argv).returncode)

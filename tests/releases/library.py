"""Real bugs: a published release that has one, checked out beside the release that fixed it.

`bugs.json` names the releases. Its reports and expected verdicts are model-labelled.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.downloads import CACHE, download_env, exclusively
from tests.project import Project

BUGS = {bug["id"]: bug for bug in json.loads(Path(__file__).with_name("bugs.json").read_bytes())}
UV = Path(sys.executable).with_name("uv")


def _fetch(*argv, cwd=None):
    done = subprocess.run(argv, cwd=cwd, env=download_env(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def _unpack(bug, version, folder):
    name, digest = bug["package"], bug["sha256"][version]
    archive = CACHE / f"{digest}.tar.gz"
    with exclusively(digest), tempfile.TemporaryDirectory() as temporary:
        if not archive.exists():
            if bug["registry"] == "npm":
                _fetch("npm", "pack", "--ignore-scripts", f"{name}@{version}", cwd=temporary)
            else:
                flags = ["--no-deps", f"--no-binary={name}", f"--dest={temporary}"]
                _fetch(sys.executable, "-m", "pip", "download", *flags, f"{name}=={version}")
            downloaded = next(Path(temporary).iterdir())
            assert hashlib.sha256(downloaded.read_bytes()).hexdigest() == digest
            shutil.move(downloaded, archive)
    with tarfile.open(archive) as tar, tempfile.TemporaryDirectory() as temporary:
        tar.extractall(temporary, filter="data")
        shutil.move(next(Path(temporary).iterdir()), folder)


class Release(Project):
    """The buggy release as a developer has it: committed, with its tests' needs installed."""

    def __init__(self, folder, bug_id):
        self.bug = bug = BUGS[bug_id]
        self.fixed, repo = folder / "fixed", folder / "repo"
        _unpack(bug, bug["buggy"], repo)
        _unpack(bug, bug["fixed"], self.fixed)
        self.variables = self._install(folder, repo)
        ignored = [".venv", "node_modules", "__pycache__", "*.egg-info", "*.local.py"]
        super().__init__(folder, {".gitignore": "\n".join([*ignored, *bug.get("generated", ())])})

    def _install(self, folder, repo):
        needs, venv = self.bug["test_requires"], repo / ".venv"
        if self.bug["registry"] == "npm":  # elsewhere, to leave out its own development tools
            _fetch("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", *needs)
            shutil.move(folder / "node_modules", repo)
            return {}
        _fetch(UV, "venv", "--python", sys.executable, venv)
        install = [UV, "pip", "install", "--compile-bytecode", "--python", venv]
        if needs:
            _fetch(*install, *needs)
        if self.bug["needs_install"]:
            _fetch(*install, "--no-deps", "--editable", repo)
        return {"VIRTUAL_ENV": str(venv), "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def upstream(self, *kinds):
        """The fixed release's "source_files", its "test_files", or both."""
        names = [
            name for kind in kinds or ("source_files", "test_files") for name in self.bug[kind]
        ]
        return {name: (self.fixed / name).read_bytes() for name in names}

    def attempt(self, work, *flags):
        bug = self.bug
        return self.spawn(
            *("--auto", bug["report"], "--attempts=1", "--agent", self.agent(work), *flags),
            *("--reproduction", bug["reproduction"], "--expected", bug["expected"]),
            *("--test", bug["test_command"]),
            env=os.environ | self.variables,
            stdin=subprocess.DEVNULL,
        )

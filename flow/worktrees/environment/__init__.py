"""The environment in which a checkout's tests import that checkout."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from flow import config
from flow.git.repo import Repo
from flow.model import Progress
from flow.process import spawn


def prepare(
    repo: Repo, checkout: Path, dir: str, settings: config.Verify, progress: Progress
) -> dict[str, str]:
    env = spawn.untrusted_env()
    folder = checkout / dir
    env["PYTHONPATH"] = str(folder / "src" if (folder / "src").is_dir() else folder)
    env["PYTHONDONTWRITEBYTECODE"] = "1"
    modules = repo.main / dir / "node_modules"
    if modules.is_dir() and not os.path.lexists(folder / "node_modules"):
        (folder / "node_modules").mkdir()
        (folder / "node_modules" / ".gitignore").write_text("*\n")
        for item in modules.iterdir():
            (folder / "node_modules" / item.name).symlink_to(item)
    return env


def identity(repo: Repo, dir: str) -> str:
    return os.environ.get("VIRTUAL_ENV", "")


@contextlib.contextmanager
def guard(repo: Repo, dir: str, progress: Progress) -> Iterator[None]:
    yield

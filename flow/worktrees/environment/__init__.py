"""The environment in which a checkout's tests import that checkout.

The user's own environment is borrowed and never written to. Each ecosystem has one module that
supplies a checkout and returns the variables to change; `prepare` chooses and orders them.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from flow import config
from flow.git.repo import Repo
from flow.model import Progress
from flow.worktrees.environment import generated, node, overlay, python
from flow.worktrees.environment.fingerprint import identity
from flow.worktrees.environment.reinstall import guard
from flow.worktrees.environment.target import survey

__all__ = ["guard", "identity", "prepare", "session"]


def prepare(
    repo: Repo, checkout: Path, dir: str, settings: config.Verify, progress: Progress
) -> dict[str, str]:
    """Supply a scratch checkout or a worktree, and return the whole environment to run it in."""
    target = survey(repo, checkout, dir)
    env = target.redirect_variables(overlay.outer_env())
    node.supply(target, progress)
    changed, roots = python.borrow(target, env)
    generated.supply(target, roots, progress)
    return env | changed


@contextlib.contextmanager
def session(
    repo: Repo, checkout: Path, dir: str, settings: config.Verify, progress: Progress
) -> Iterator[dict[str, str]]:
    yield prepare(repo, checkout, dir, settings, progress)

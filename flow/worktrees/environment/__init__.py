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
from flow.worktrees import scratch
from flow.worktrees.environment import chores, generated, node, overlay, python
from flow.worktrees.environment.chores import BuildFailed
from flow.worktrees.environment.fingerprint import identity
from flow.worktrees.environment.reinstall import guard
from flow.worktrees.environment.target import survey

__all__ = ["BuildFailed", "commands", "guard", "identity", "installs", "prepare", "session"]


def prepare(
    repo: Repo, checkout: Path, dir: str, settings: config.Verify, progress: Progress
) -> dict[str, str]:
    """Supply a scratch checkout or a worktree, and return the whole environment to run it in."""
    target = survey(repo, checkout, dir)
    env = target.redirect_variables(overlay.outer_env())
    node.supply(target, progress)
    changed, roots = python.borrow(target, env)
    generated.supply(target, roots, progress)
    if target.is_scratch:
        changed["CARGO_TARGET_DIR"] = str(scratch.cargo_target(target.checkout))
    return env | changed


@contextlib.contextmanager
def session(
    repo: Repo, checkout: Path, dir: str, settings: config.Verify, progress: Progress
) -> Iterator[dict[str, str]]:
    """Surrounds every run of the project's commands, and gives the environment to run them in."""
    teardown = chores.Teardown(repo, checkout / dir, settings, progress)
    env = overlay.outer_env()
    with chores.turn(repo, settings, progress) as held, teardown.around(env):
        env |= prepare(repo, checkout, dir, settings, progress) | held
        teardown.catch_up(env)
        yield dict(env)


def commands(repo: Repo, dir: str, settings: config.Verify) -> dict[str, str]:
    """The "install" and "build" commands that checkouts get. Nothing is run."""
    return {}


def installs(repo: Repo, dir: str, settings: config.Verify) -> bool:
    """Whether a tree whose dependencies differ is run with its own."""
    return False

"""Borrow the user's Python for a checkout, and check that it imports that checkout."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from flow.errors import NeedsInput
from flow.process import spawn
from flow.worktrees.environment import fingerprint, interpreter, overlay, reinstall, roots
from flow.worktrees.environment.interpreter import Python
from flow.worktrees.environment.target import Target

# Finds each name without importing it, so none of the tree's code is run.
_LOCATE = """
import sys
sys.path = [entry for entry in sys.path if entry]
import json
from importlib.util import find_spec
print("\\n" + json.dumps({name: getattr(find_spec(name), "origin", None) for name in sys.argv[1:]}))
"""
_checked: set[object] = set()


def borrow(target: Target, env: Mapping[str, str]) -> tuple[dict[str, str], tuple[Path, ...]]:
    """The variables to change, and the source roots."""
    # Bytecode is trusted by its source's size and whole second, so none may exist for the tree.
    changed = {"PYTHONDONTWRITEBYTECODE": "1"}
    _drop_bytecode(target, env)
    python = interpreter.find(target.repo, target.dir, env) if target.has_python else None
    if not python:
        return changed, ()
    sources = roots.find(target, python)
    folder = overlay.make(target, python, sources.roots)
    lent = [python.scripts] if python.is_venv else []
    changed |= {
        "VIRTUAL_ENV": str(folder),
        "PATH": _joined(str(folder / "bin"), *lent, env.get("PATH", os.defpath)),
        "PYTHONPATH": _joined(str(folder / "startup"), env.get("PYTHONPATH", "")),
    }
    if "UV_PROJECT_ENVIRONMENT" in env:
        changed["UV_PROJECT_ENVIRONMENT"] = str(folder)
    key = (python, sources, env.get("PYTHONPATH"), tuple(fingerprint.packages(python)))
    if sources.names and key not in _checked:
        _check(target, python, sources.names, folder, {**env, **changed})
        _checked.add(key)
    return changed, sources.roots


def _joined(*paths: str) -> str:
    return os.pathsep.join(filter(None, paths))


def _drop_bytecode(target: Target, env: Mapping[str, str]) -> None:
    if prefix := env.get("PYTHONPYCACHEPREFIX"):
        mirror = target.checkout / prefix / target.checkout.relative_to("/")
    elif target.is_scratch:
        return
    for folder in {os.path.dirname(path) for path in target.tracked if path.endswith(".py")}:
        cache = mirror / folder if prefix else target.checkout / folder / "__pycache__"
        for file in cache.glob("*.pyc"):
            if os.path.join(folder, "__pycache__", file.name) not in target.tracked:
                file.unlink(missing_ok=True)


def _check(
    target: Target, python: Python, names: frozenset[str], folder: Path, env: Mapping[str, str]
) -> None:
    argv = [str(folder / "bin" / "python"), "-c", _LOCATE, *sorted(names)]
    done = spawn.capture(argv, folder, env=env, timeout=60)
    if done.code:
        raise NeedsInput(
            "broken_environment",
            f"Cannot tell where {python.executable} imports the project from: {done.said[-500:]}\n"
            "Mend that environment, or activate another that your tests run in.",
        )
    for name, origin in json.loads(done.stdout.strip().rpartition(b"\n")[2]).items():
        if origin and not Path(origin).is_relative_to(target.checkout):
            install = reinstall.command(python, target.repo.main / target.dir)
            raise NeedsInput(
                "wrong_tree",
                f"`import {name}` gives {origin}, so the tests would not run the tree under test. "
                "Take that copy out of PYTHONPATH or the `.pth` file that loads it, or install "
                f"the project as editable with `{install}`. Then run the command again.",
            )

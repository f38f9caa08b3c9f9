"""Tell what tools leave lying about from what somebody wrote."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from flow import lookup

_CACHE = re.compile(
    r"__pycache__|node_modules|.+\.py[co]|.+\.egg-info|\.DS_Store"
    r"|\.coverage(\..+\.(pid)?\d+\.\w+)?"
    r"|\.(hypothesis|pytest_cache|mypy_cache|ruff_cache|tox|nox|eggs|nyc_output|eslintcache)"
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def is_cache(name: str) -> bool:
    return bool(_CACHE.fullmatch(name))


def is_rebuildable(path: Path) -> bool:
    """A cache or an environment, or a link to one."""
    if is_cache(path.name) or (path.name == ".venv" and path.is_symlink()):
        return True
    return any(os.path.exists(path / mark) for mark in (*_ENVIRONMENT_MARKS, "CACHEDIR.TAG"))


def prefixes(path: str) -> Iterator[str]:
    """`a`, `a/b`, `a/b/c`."""
    parts = path.rstrip("/").split("/")
    return ("/".join(parts[:end]) for end in range(1, len(parts) + 1))


def find(
    root: Path, paths: Collection[str], tracked: Collection[str], copied: Collection[str]
) -> dict[str, str]:
    """Those of `paths` that are litter, each with the file or folder that makes it so.

    Nothing that the project tracks is litter, and a folder with tracked files does not make any.
    """
    new = [path for path in paths if path not in tracked]
    if not new:
        return {}
    known = {prefix for path in tracked for prefix in prefixes(path)}
    # A committed environment may be gone from the disk by now.
    doomed = {*copied, *(p.removesuffix("/pyvenv.cfg") for p in new if p.endswith("/pyvenv.cfg"))}
    verdicts: dict[str, bool] = {}

    def is_litter(prefix: str) -> bool:
        if prefix not in verdicts:
            name = prefix.rpartition("/")[2]
            verdicts[prefix] = name in (lookup.FOLDER, "__pycache__") or (
                prefix not in known and (prefix in doomed or is_rebuildable(root / prefix))
            )
        return verdicts[prefix]

    return {path: cause for path in new if (cause := next(filter(is_litter, prefixes(path)), ""))}


def is_obvious(root: Path, cause: str) -> bool:
    """Whether nobody could have meant this litter as part of a change."""
    name = cause.rpartition("/")[2]
    if name == "node_modules":  # deeper down, it may be a test's fixture
        return cause == name or (root / cause).is_symlink()
    return name == lookup.FOLDER or is_cache(name) or (root / cause).is_symlink()

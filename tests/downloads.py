"""Where tests keep what they download, and the environment that they download it in.

Both are fixed on import, before any test is given a scratch home.
"""

import contextlib
import os
import shutil

import platformdirs
import pytest

from flow.store import locks

CACHE = platformdirs.user_cache_path("bugfix-flow-tests")
os.environ["PATH"] += f"{os.pathsep}{CACHE / 'programs' / 'bin'}"  # from `make tools`
_ENV = dict(os.environ)


def download_env():
    return dict(_ENV)


@contextlib.contextmanager
def exclusively(name):
    with locks.wait(CACHE / f"{name}.lock"):
        yield


def needs(*programs):
    """Skip, and say so, where a program is not installed. In CI that is a failure instead."""
    missing = [program for program in programs if not shutil.which(program)]
    skip = bool(missing) and not _ENV.get("CI")
    return pytest.mark.skipif(skip, reason=f"not installed: {', '.join(missing)}")

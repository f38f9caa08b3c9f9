"""The append-only log of what happened in a repository.

An event's id is the position of its first byte, counted from 1, so a reader can seek to it.
"""

import fcntl
import json
import os

from flow.git.repo import Repo
from flow.store import files

FILE = "events.jsonl"


def append(repo: Repo, kind: str, source: str, **data: object) -> None:
    """`kind` is like `flow.transitioned`; `source` is the branch that it happened to."""
    repo.control.mkdir(exist_ok=True)
    with open(repo.control / FILE, "a+b") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        size = log.seek(0, os.SEEK_END)
        torn = b"\n" if size and os.pread(log.fileno(), 1, size - 1) != b"\n" else b""
        event = {
            "version": files.VERSION,
            "id": size + len(torn) + 1,
            "type": kind,
            "source": source,
            "data": data,
            "timestamp": files.now(),
        }
        log.write(torn + json.dumps(event).encode() + b"\n")

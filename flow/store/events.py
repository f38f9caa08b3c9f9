"""The append-only log of what happened in a repository.

An event's id is the position of its first byte, counted from 1, so a reader can seek to it.
A cursor is the id of the last event that a reader has dealt with, or 0.
"""

import fcntl
import json
import mmap
import os
from collections.abc import Iterator
from typing import Any

from flow.errors import FlowError
from flow.git.repo import Repo
from flow.store import files

FILE = "events.jsonl"

Event = dict[str, Any]

_KEYS = {"type": str, "source": str, "data": dict, "timestamp": str}


def append(repo: Repo, kind: str, source: str, **data: object) -> None:
    """`kind` is like `flow.transitioned`; `source` is the branch, or `task:ID`, concerned."""
    repo.control.mkdir(exist_ok=True)
    with files.writing(repo.control / FILE), open(repo.control / FILE, "a+b") as log:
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


def read(repo: Repo, cursor: int = 0) -> Iterator[Event]:
    """The events after `cursor`. A line that is torn, or still being written, is passed over."""
    path, size = repo.control / FILE, _size(repo)
    if cursor > size:
        message = f"The cursor {cursor} is past the end of {path}. Start again from 0."
        raise FlowError("bad_cursor", message)
    if not size:
        return
    with path.open("rb") as log:
        # Nothing is taken from the cursor's own line, wherever in it the cursor points.
        position = log.seek(cursor - 1) + len(line := log.readline()) if cursor else 0
        if cursor and not line.endswith(b"\n"):
            return
        for line in log:
            if not line.endswith(b"\n"):
                return
            if event := _parse(line, position):
                yield event
            position += len(line)


def having(repo: Repo, key: str, value: str, cursor: int = 0) -> Iterator[Event]:
    """The events after `cursor` with this `type` or `source`. No other line is parsed."""
    if not _size(repo):
        return
    needle = json.dumps({key: value})[1:-1].encode()
    with (
        open(repo.control / FILE, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log,
    ):
        end = min(cursor, len(log))
        while (hit := log.find(needle, end)) >= 0 and (end := log.find(b"\n", hit)) >= 0:
            start = log.rfind(b"\n", 0, hit) + 1
            event = _parse(log[start:end], start)
            if event and event[key] == value and event["id"] > cursor:
                yield event


def _size(repo: Repo) -> int:
    try:
        return (repo.control / FILE).stat().st_size
    except FileNotFoundError:
        return 0


def _parse(line: bytes, position: int) -> Event | None:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if isinstance(event, dict) and all(isinstance(event.get(k), it) for k, it in _KEYS.items()):
        return event | {"id": position + 1}  # true even if earlier lines were cut out
    return None

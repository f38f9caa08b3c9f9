"""How `task ls` grows with the board, and `events --since` with the log."""

import json
import subprocess
from dataclasses import asdict

from benchmarks.harness import Ratio, side_by_side
from flow.backlog import board
from flow.git.repo import discover
from flow.store import events, files
from tests.support import make_repo

NEW_EVENTS = 3


def command(root, *args, lines):
    def run():
        done = subprocess.run(["bugfix-flow", *args], cwd=root, capture_output=True, check=True)
        assert done.stdout.count(b"\n") == lines

    return run


def listing(root, size):
    """The files are written directly, since syncing each to disk would take most of the time."""
    repo = discover(make_repo(root, {"a.txt": "a\n"}))
    model = asdict(board.add(repo, "A page loses its last row", "It has 9 rows of 10.\n" * 20))
    for number in range(2, size + 1):
        stored = {"version": files.VERSION, **model, "id": number}
        (board.folder(repo) / f"{number}.json").write_text(json.dumps(stored, indent=2))
    return command(root, "task", "ls", lines=size + 1)


def catching_up(root, size):
    repo = discover(make_repo(root, {"a.txt": "a\n"}))
    data = {"flow": "0123456789ab", "trigger": "verify", "from": "implementing", "to": "ready"}
    events.append(repo, "flow.transitioned", "fix/last-row", **data)
    [model] = events.read(repo)
    with (repo.control / events.FILE).open("ab") as log:
        for _ in range(size - 1):
            cursor = log.tell() + 1
            log.write(json.dumps(model | {"id": cursor}).encode() + b"\n")
    for _ in range(NEW_EVENTS):
        events.append(repo, "flow.transitioned", "fix/last-row", **data)
    return command(root, "events", "--since", str(cursor), lines=NEW_EVENTS)


def run(folder):
    boards = [listing(folder / f"tasks-{size}", size) for size in (10_000, 1_000)]
    times = side_by_side(*boards, rounds=5)
    yield Ratio("task ls, 10,000 tasks / 1,000", *times, "s", at_most=12)
    logs = [catching_up(folder / f"events-{size}", size) for size in (1_000_000, 1_000)]
    times = side_by_side(*logs, rounds=11)
    yield Ratio("events --since, a million events / a thousand", *times, "s", at_most=1.5)

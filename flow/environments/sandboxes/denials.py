"""Tell from what a failed command said that the sandbox stood in its way.

A test that fails without naming the path or the variable looks like any other failure.
"""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from flow import config
from flow.environments.sandboxes.contract import Sandbox
from flow.environments.sandboxes.policy import Policy, real

_UNREADABLE = re.compile(
    r"(?i)permission ?denied|AccessDenied|operation not permitted|no ?such ?file|not found"
    r"|does not exist|\bE(ACCES|PERM|NOENT)\b"
)
# Some errors drop the system's reason, as pytest's does for its temporary folder. A warning in
# these words is not taken, since the run went on after it.
_UNWRITTEN = re.compile(
    r"(Error|Exception): (?i:((could ?not|cannot|unable to|failed to) (create|write) [^:]*"
    r"|[^:]* not write?able[^:]*)$)"
)
_UNSET = re.compile(r"(?i)KeyError|not set|unset|missing|required|must be set|NotPresent|unbound")
_QUOTED = re.compile(r"""['"`\u2018]([^'"`\u2019\n]+)['"`\u2019]""")
_UP_TO_THE_REASON = re.compile(r"(?:^|\s)(/[^:\n]+)(?:: | \()")
_BARE = re.compile(r"""[^\s'"`:,()\[\]]*/[^\s'"`:,()\[\]]+""")
_STARTED_AS = re.compile(r"^/\S+: (?=(line )?\d+: |\S+: \S|cannot |can't )")
_LONGEST_LINE = 2000


def of_path(said: str, cwd: Path, policy: Policy, sandbox: Sandbox) -> str | None:
    """What was denied and how to allow it, as the end of a sentence that begins "The run"."""
    split: set[Path] = set()  # writable folders in which nothing new can be made
    if not sandbox.carves:
        split = policy.folders_above("read", "hide")
    refusal = re.compile(sandbox.refusal, re.IGNORECASE)
    for line in said.splitlines():
        is_refusal = bool(refusal.search(line) or _UNWRITTEN.search(line[:_LONGEST_LINE]))
        if not is_refusal and not _UNREADABLE.search(line):
            continue
        for path in _paths(line[:_LONGEST_LINE], cwd):
            if path.name == "packed-refs.lock":  # allowing that would open git's config and hooks
                continue
            access = policy.access(path)
            if access == "hide" and os.path.exists(path):
                return _remedy(f"read {path}", f"add {path} to `sandbox.readable`")
            nearest = next(filter(os.path.exists, (path, *path.parents)))
            is_barred = access != "write" or nearest in split
            # What the user cannot write either, or what is not there, is not the sandbox's doing.
            if is_refusal and is_barred and os.access(nearest, os.W_OK):
                return _remedy(f"write {path}", _how_to_write(path, nearest, access == "write"))
    return None


def of_variable(said: str, withheld: Collection[str]) -> str | None:
    for line in said.splitlines():
        for name in withheld:
            if name in line and _UNSET.search(line):
                return _remedy(f"see the variable {name}", "add it to `sandbox.pass_env`")
    return None


def _how_to_write(path: Path, nearest: Path, holds_the_project: bool) -> str:
    if holds_the_project:
        return f"install bubblewrap, or make {path} and add it to `sandbox.writable`"
    return f"add {nearest} to `sandbox.writable`"


def _remedy(action: str, how: str) -> str:
    return (
        f"was not allowed by the sandbox to {action} (to allow it, {how} in {config.user_file()})"
    )


def _paths(line: str, cwd: Path) -> Iterator[Path]:
    line = _STARTED_AS.sub("", line)
    for pattern in (_QUOTED, _UP_TO_THE_REASON, _BARE):
        for word in pattern.findall(line):
            if "/" in word and "\0" not in word and not word.startswith(("//", "/dev/", "/proc/")):
                yield real(cwd / os.path.expanduser(word))

"""The branches that there are, and the commits that a checkout has made."""

from collections.abc import Sequence

from flow.git.run import Git


def branches(git: Git) -> list[str]:
    return git.text("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split("\n")


def made_here(git: Git) -> list[str]:
    """Where HEAD has been, other than by only going there. Newest first."""
    args = ("--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    entries = (line.partition(" ") for line in git.text("log", *args, ok=(0, 128)).split("\n"))
    return [it for it, _, why in entries if why and not why.startswith(("checkout:", "reset:"))]


def count_beyond(git: Git, tips: Sequence[str], known: Sequence[str]) -> int:
    """How many commits lead to `tips` and to none of `known`."""
    return int(git.text("rev-list", "--count", *tips, "--not", *known, "--")) if tips else 0

"""Apply a diff that somebody else made."""

from flow.git.run import Git

_APPLY = ("apply", "--whitespace=nowarn")


def is_patch(git: Git, patch: bytes) -> bool:
    return git.attempt(*_APPLY, "--numstat", stdin=patch).code == 0


def apply_once(git: Git, patch: bytes) -> None:
    """Change the files, all or none. A patch that they hold already is left at that."""
    applies = git.attempt(*_APPLY, "--check", stdin=patch).code == 0
    if applies or git.attempt(*_APPLY, "--check", "--reverse", stdin=patch).code:
        git.run(*_APPLY, stdin=patch)

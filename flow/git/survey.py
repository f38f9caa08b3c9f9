"""Questions about many branches or commits, each answered by one call."""

from flow.git.run import Git


def tips(git: Git, *patterns: str) -> dict[str, str]:
    """Each matching ref's full name, with its commit."""
    rows = git.text("for-each-ref", "--format=%(refname) %(objectname)", *patterns)
    return dict(row.partition(" ")[::2] for row in rows.split("\n") if row)

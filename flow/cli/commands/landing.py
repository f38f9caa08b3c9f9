"""merge, sync, rm, clean and restore."""

from typing import Literal

import click

from flow.api.call import Result
from flow.cli import views
from flow.cli.session import Session, pass_session

_name = click.argument("name", required=False)


@click.command()
@_name
@click.option(
    "--strategy", "-s", type=click.Choice(["merge", "squash"]), help="Instead of merge_strategy."
)
@click.option("--into", metavar="BRANCH", help="Merge into this branch, not the base branch.")
@click.option("--delete", "-d", is_flag=True, help="Then remove the worktree and its branch.")
@click.option("--skip-hooks", "-H", is_flag=True, help="Do not run the pre_merge hooks.")
@pass_session
def merge(
    session: Session,
    /,
    name: str | None,
    strategy: Literal["merge", "squash"] | None,
    into: str | None,
    delete: bool,
    skip_hooks: bool,
) -> Result:
    """Land a worktree's commits on its base branch."""
    from flow.api.merge import merge

    call = session.call(views.nothing)
    return merge(call, name, strategy=strategy, into=into, delete=delete, skip_hooks=skip_hooks)


@click.command()
def sync() -> None:
    """Being written."""


@click.command()
@click.argument("name")
@click.option("--force", "-f", is_flag=True, help="Even with unlanded work, or an open flow.")
@pass_session
def rm(session: Session, /, name: str, force: bool) -> Result:
    """Remove a worktree and its branch. Its work is saved."""
    from flow.api.remove import rm

    return rm(session.call(views.nothing), name, force=force)


@click.command()
def clean() -> None:
    """Being written."""


@click.command()
def restore() -> None:
    """Being written."""

"""Ways to show a result that load the renderer only when they are used."""

import sys
from typing import Literal

from flow.api.call import Result
from flow.cli.session import View


def document(key: str, kind: Literal["diff", "markdown"]) -> View:
    def view(result: Result) -> None:
        from flow.cli import render

        render.document(result[key], kind, sys.stdout)

    return view


def worktrees(result: Result) -> None:
    from flow.cli import render

    render.worktrees(result)


def proof(result: Result) -> None:
    from flow.cli import render

    render.lone_proof(result)


def nothing(result: Result) -> None:
    """The command has said everything already."""

"""Ways to show a result that load the renderer, which is slow to import, only if they must."""

import shlex
import sys
import unicodedata
from typing import Literal

import click

from flow import text
from flow.api.call import Result
from flow.cli.session import View


def document(key: str, kind: Literal["diff", "markdown"]) -> View:
    def view(result: Result) -> None:
        if sys.stdout.isatty():
            from flow.cli import render

            render.document(result[key], kind, sys.stdout)
        else:  # a diff keeps its very bytes, so that it can be applied
            exact = result[key] if kind == "diff" else text.plain(result[key])
            click.echo(exact.encode(errors="surrogateescape"), nl=False)

    return view


def worktrees(*, with_paths: bool) -> View:
    def view(result: Result) -> None:
        if not result["worktrees"]:
            click.echo("No worktrees.")
            return
        rows = [_cells(row, with_paths) for row in result["worktrees"]]
        shown = [heading for heading in rows[0] if any(row[heading] for row in rows)]
        table = [shown, *([text.plain(row[heading]) for heading in shown] for row in rows)]
        widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
        for line in table:
            cells = (it + " " * (most - _width(it)) for it, most in zip(line, widths, strict=True))
            click.secho("  ".join(cells).rstrip(), dim=line is shown or None)

    return view


def _cells(row: Result, with_path: bool) -> dict[str, str]:
    verdict = "accepted, not proven" if row["verdict"] == "accepted" else row["verdict"]
    return {
        "": "*" * row["current"],
        "Branch": row["branch"] or f"(detached) {row['path']}",
        "Base": row["base_branch"] or "",
        "State": "folder missing" if row["missing"] else row["state"] or "",
        "Verdict": verdict or "",
        "Commits": str(row["commits"]),
        "Uncommitted": str(row["uncommitted"]),
        "Lines": f"+{row['insertions']} -{row['deletions']}",
        "Path": row["path"] * with_path,
    }


def _width(cell: str) -> int:
    """In a terminal's columns."""
    spacing = (char for char in cell if not unicodedata.combining(char))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in spacing)


def status(result: Result) -> None:
    if "summary" in result:
        from flow.cli import render

        render.flow(result)
        return
    operation = result["sync_in_progress"]
    fields = {
        "Branch": result["branch"] or "(detached)",
        "Base": result["base_branch"],
        "Trunk": result["trunk"],
        "Merges into": result["merge_target"],
        "Created": result["created_at"],
        "Commits": result["commits"],
        "Uncommitted": result["uncommitted"],
        "Lines": f"+{result['insertions']} -{result['deletions']}",
        "Worktree": result["path"] + " (the folder is missing)" * result["missing"],
        "Warning": operation and f"A {operation} is unfinished in the worktree.",
    }
    for label, value in fields.items():
        if value is not None:
            click.echo(click.style(f"{label:12} ", dim=True) + text.plain(str(value)))
    if step := result["next"]:
        click.echo(text.plain(f"\n{step['why']}\nNext: {shlex.join(step['command'])}"))


def proof(result: Result) -> None:
    from flow.cli import render

    render.lone_proof(result)


def nothing(result: Result) -> None:
    """The command has said everything already."""
